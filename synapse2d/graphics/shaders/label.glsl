// A label image at its native pixel size, or a leader line, anchored to a point on the view plane.
#ifdef VERTEX
#include view.glsl
uniform vec2 atlas_size;
in vec4 in_anchor;  // at the start and the end of the tick
in vec4 in_rect;  // xy: offset from the anchor of the bottom left corner, or of a line's end; zw: image size
in vec4 in_texel_and_fade;  // xy: corner in the atlas; zw: times in the tick at which opacity is 0 and 1
in vec4 in_flags;  // x: is a line; y: the anchor is in clip space; z: is dimmed during a gaze
out vec2 uv;
flat out float opacity;
const float EDGE_FADE_PIXELS = 2.0, FOCUS_DIMMING = 0.7;
const float MAX_BITMAP_HEIGHT_PIXELS = 10.0;  // bitmap digits are illegible between two pixels

void main() {
    vec2 corner = get_corner(gl_VertexID);
    vec2 half_viewport = VIEWPORT_SIZE / 2.0;
    vec2 anchor =
        in_flags.y > 0.0 ? in_anchor.xy * half_viewport : view_to_pixels(interpolate_position(in_anchor));
    opacity = clamp(
        (TICK_ELAPSED_SECONDS - in_texel_and_fade.z) / (in_texel_and_fade.w - in_texel_and_fade.z), 0.0, 1.0);
    opacity *= 1.0 - FOCUS_DIMMING * FOCUS_STRENGTH * in_flags.z;
    if (in_flags.x > 0.0) {
        vec2 normal = normalize(vec2(-in_rect.y, in_rect.x) + 1e-3);
        gl_Position = pixels_to_clip(anchor + corner.y * in_rect.xy + (corner.x - 0.5) * in_rect.z * normal);
        uv = (in_texel_and_fade.xy + vec2(0.5 + corner.x * (in_rect.z - 1.0), in_rect.w / 2.0)) / atlas_size;
        return;
    }
    vec2 position = anchor + in_rect.xy;
    bool is_bitmap = in_rect.w <= MAX_BITMAP_HEIGHT_PIXELS && in_rect.z > 2.0 * in_rect.w;
    float snap = is_bitmap ? 1.0 : max(PIXEL_SNAP, in_flags.y);
    position = mix(position, round(position + half_viewport) - half_viewport, snap);
    gl_Position = pixels_to_clip(position + corner * in_rect.zw);
    uv = (in_texel_and_fade.xy + vec2(corner.x, 1.0 - corner.y) * in_rect.zw) / atlas_size;
    // A moving camera can carry a label to the window's edge between two layouts.
    vec2 clearance = half_viewport - max(-position, position + in_rect.zw);
    opacity *= max(in_flags.y, clamp(min(clearance.x, clearance.y) / EDGE_FADE_PIXELS, 0.0, 1.0));
}
#else
uniform sampler2D atlas;
in vec2 uv;
flat in float opacity;
out vec4 out_color;

void main() { out_color = texture(atlas, uv) * opacity; }
#endif
