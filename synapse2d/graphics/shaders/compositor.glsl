// Copies cached panels to the target. The fragment stage is minimal, because software rendering is
// fill-limited.
#ifdef VERTEX
#include view.glsl
in vec4 in_rect;  // left, top, width and height in pixels
in vec4 in_uv_rect;  // the texture coordinates of the top left and bottom right corners
in vec4 in_opacity;  // only x is used
in vec4 in_color;  // premultiplied, for a solid rectangle, whose in_opacity is 0
out vec2 uv;
flat out float opacity;
flat out vec4 solid_color;

void main() {
    vec2 corner = get_corner(gl_VertexID);
    gl_Position = pixels_to_clip((in_rect.xy + in_rect.zw * corner - VIEWPORT_SIZE / 2.0) * vec2(1.0, -1.0));
    uv = mix(in_uv_rect.xy, in_uv_rect.zw, corner);
    opacity = in_opacity.x;
    solid_color = in_color;
}
#else
uniform sampler2D panel_texture;
in vec2 uv;
flat in float opacity;
flat in vec4 solid_color;
out vec4 out_color;

void main() { out_color = texture(panel_texture, uv) * opacity + solid_color; }
#endif
