// One leaf, or one segment of a branch, of the central tree. The vertex stage decides where it is glass.
#ifdef VERTEX
#include view.glsl
#include tree_glass.glsl
uniform vec3 bark_color, inner_leaf_color, outer_leaf_color;
in vec4 in_endpoints;  // on the view plane
in vec4 in_offsets;  // from each endpoint to the left edge
in vec4 in_shading;  // each endpoint's height, as a fraction of the tree's; 1 for a leaf; its lightness
out vec4 local;  // along, in -1..1; across, in half widths; the half width in pixels; glassiness
out vec4 tint;  // w: the light's component across the quad
flat out float is_leaf;
out float opacity, vein_phase;
const vec3 ROOT_COLOR = vec3(0.66, 0.46, 1.0);
const vec2 LIGHT_DIRECTION = vec2(-0.6, 0.8);

void main() {
    vec2 corner = get_corner(gl_VertexID);
    vec2 offset = mix(in_offsets.xy, in_offsets.zw, corner.x);
    float half_width = length(offset) * SCALE;
    float across = (2.0 * corner.y - 1.0) * (1.0 + 0.6 / half_width);
    vec2 point = mix(in_endpoints.xy, in_endpoints.zw, corner.x) + offset * across;
    float height = mix(in_shading.x, in_shading.y, corner.x);
    is_leaf = in_shading.z;

    float close_weight = get_close_weight();
    float glassiness = max(close_weight * smoothstep(0.09, 0.26, height), get_circle_glassiness(point));
    opacity = 1.0 - close_weight * smoothstep(0.52, 0.72, height);
    vec2 pixel = view_to_pixels(point);
    gl_Position = pixels_to_clip(pixel);
    local = vec4(2.0 * corner.x - 1.0, across, half_width, glassiness);
    float lightness = in_shading.w;
    vec3 leaf_color = mix(inner_leaf_color * (0.42 + 1.3 * min(lightness, 0.45)), outer_leaf_color,
                          smoothstep(0.25, 0.85, lightness))
                      + 0.14 * smoothstep(0.75, 1.0, lightness);
    vein_phase = 34.0 * height;
    vec3 wood_color = mix(ROOT_COLOR, bark_color, smoothstep(0.0, 0.35, height));
    tint = vec4(mix(0.8 * wood_color, 0.8 * leaf_color, is_leaf) * get_vignette(pixel),
                dot(normalize(offset), LIGHT_DIRECTION));
}
#else
in vec4 local, tint;
flat in float is_leaf;
in float opacity, vein_phase;
out vec4 out_color;

void main() {
    float across = local.y;
    float outline = 1.0 - is_leaf * local.x * local.x;
    float coverage = clamp((outline - abs(across)) * local.z + 0.5, 0.0, min(1.0, 2.0 * local.z));
    across = clamp(across, -1.0, 1.0) * min(1.0, 0.5 * local.z);  // shading would alias on thin branches
    float rim = across * across * across * across;
    float lit_side = across * tint.w;
    float highlight = max(0.0, 1.0 - 9.0 * (across - 0.5 * tint.w) * (across - 0.5 * tint.w));
    // Fibers of light wind around the wood. They fade out on a branch that is too thin to show them.
    float fiber = 1.25 * across + 0.5 * sin(vein_phase) + 0.25 * vein_phase;
    float vein = clamp(1.0 - abs(fract(fiber) - 0.5) * min(7.0, 0.3 * local.z), 0.0, 1.0)
                 * smoothstep(2.0, 7.0, local.z);
    float wood = 0.52 + 0.27 * lit_side + 0.14 * highlight + 0.5 * rim;
    vec3 wood_color = tint.rgb * (wood * vec3(0.4 + 0.6 * wood, 0.3 + 0.7 * wood, 1.15) + 0.6 * vein);
    vec4 solid = vec4(mix(wood_color, tint.rgb * (1.0 + 0.14 * lit_side), is_leaf), 1.0);
    vec4 glass = vec4(tint.rgb * (0.04 + (0.26 * rim * rim + 0.09 * vein) * (1.0 - is_leaf)),
        0.06 * (1.0 - is_leaf));
    out_color = mix(solid, glass, local.w) * coverage * opacity;
}
#endif
