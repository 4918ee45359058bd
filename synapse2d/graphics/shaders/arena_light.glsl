// An additive light in the arena: a dot or a ring, with a white core and a halo.
#include shapes.glsl
#ifdef VERTEX
uniform vec4 view;  // from field units to clip space: a scale, then an offset
uniform float pixel;  // the size of a pixel in field units
in vec4 in_shape;  // x, y, ring radius, halo radius
in vec4 in_material;  // color at full intensity, core radius
out vec2 v_offset;
flat out vec3 v_shape;  // ring radius, 1 / halo radius, core radius
flat out vec3 v_color;

void main() {
    v_offset = (get_corner(gl_VertexID) * 2.0 - 1.0) * (in_shape.z + in_shape.w);
    gl_Position = vec4((in_shape.xy + v_offset) * view.xy + view.zw, 0.0, 1.0);
    v_shape = vec3(in_shape.z, 1.0 / max(in_shape.w, 1e-4), in_material.a);
    v_color = in_material.rgb;
}
#else
uniform float pixel;
in vec2 v_offset;
flat in vec3 v_shape, v_color;
out vec4 out_color;

void main() {
    float ring_distance = abs(length(v_offset) - v_shape.x);
    float halo = max(0.0, 1.0 - ring_distance * v_shape.y);
    float core = clamp((v_shape.z - ring_distance) / pixel + 0.5, 0.0, min(1.0, 2.0 * v_shape.z / pixel));
    float whiteness = 0.3 * max(v_color.r, max(v_color.g, v_color.b));
    out_color = vec4(v_color * (0.55 * halo * halo * halo + 0.6 * core) + whiteness * core, 0.0);
}
#endif
