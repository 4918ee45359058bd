// One cell of the cached image of the tree's leaves and twigs.
#ifdef VERTEX
#include view.glsl
#include tree_glass.glsl
uniform vec4 image_bounds;  // the center and the half size, on the view plane
in vec4 in_corners;  // on the view plane
out vec4 local;  // the UV, the brightness and the opacity

void main() {
    vec2 point = mix(in_corners.xy, in_corners.zw, get_corner(gl_VertexID));
    vec2 pixel = view_to_pixels(point);
    gl_Position = pixels_to_clip(pixel);
    float opacity = (1.0 - get_close_weight()) * (1.0 - 0.93 * get_circle_glassiness(point));
    local =
        vec4(0.5 + 0.5 * (point - image_bounds.xy) / image_bounds.zw, opacity * get_vignette(pixel), opacity);
}
#else
uniform sampler2D foliage_texture;
in vec4 local;
out vec4 out_color;

void main() { out_color = texture(foliage_texture, local.xy) * local.zzzw; }
#endif
