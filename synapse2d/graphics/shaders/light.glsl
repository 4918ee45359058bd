// A soft ellipse of light or shadow, a ring, or a beam.
const float BEAM_BASE_FRACTION = 0.06;  // the length behind a beam's center, relative to the length ahead
#ifdef VERTEX
#include view.glsl
in vec4 in_positions;  // at the start and the end of the tick
in vec4 in_ellipse;  // xy: major semi-axis; z: minor radius; w: minimum minor radius in logical pixels
in vec4 in_color;  // premultiplied
in vec4 in_animation;  // xy: intensity at the start and the end of the tick; z: growth; w: ring radius
// A negative ring radius selects a beam.
out vec2 local;
flat out vec4 tint;
flat out float ring_radius, base_stretch;

void main() {
    local = 2.0 * get_corner(gl_VertexID) - 1.0;
    local.x = max(local.x, in_animation.w < 0.0 ? -BEAM_BASE_FRACTION : -1.0);
    float size = max(SCALE, in_ellipse.w * PIXEL_RATIO / max(in_ellipse.z, 1e-6))
                 * (1.0 + in_animation.z * TICK_ELAPSED_SECONDS / TICK_SECONDS);
    vec2 minor_axis = normalize(vec2(-in_ellipse.y, in_ellipse.x) + vec2(0.0, 1e-6)) * in_ellipse.z;
    vec2 center = view_to_pixels(interpolate_position(in_positions));
    gl_Position = pixels_to_clip(center + (local.x * in_ellipse.xy + local.y * minor_axis) * size);
    tint = in_color * vec4(vec3(GLOW_INTENSITY * get_vignette(center)), 1.0)
           * mix(in_animation.x, in_animation.y, TICK_ELAPSED_SECONDS / TICK_SECONDS);
    ring_radius = max(in_animation.w, 0.0);
    base_stretch = in_animation.w < 0.0 ? 1.0 / BEAM_BASE_FRACTION : 1.0;
}
#else
in vec2 local;
flat in vec4 tint;
flat in float ring_radius, base_stretch;
out vec4 out_color;

void main() {
    float dist =
        (length(vec2(min(local.x, local.x * base_stretch), local.y)) - ring_radius) / (1.0 - ring_radius);
    float falloff = max(0.0, 1.0 - dist * dist);
    float core = falloff * falloff;
    vec4 color = tint * core * (tint.a > 0.0 ? 1.0 : 0.45 + 0.55 * core * core);
    // Clipping each channel separately would shift the hue toward white.
    out_color = color / max(1.0, max(max(color.r, color.g), max(color.b, color.a)));
}
#endif
