// An agent in the overview: a point sprite with a head and a torso.
#ifdef VERTEX
#include view.glsl
in vec4 in_positions;  // of the feet, at the start and the end of the tick
in vec4 in_color;  // RGB and opacity
flat out vec4 tint;

void main() {
    gl_PointSize = max(5.0 * PIXEL_RATIO, 1.9 * SCALE);
    vec2 center = view_to_pixels(interpolate_position(in_positions)) + vec2(0.0, 0.4 * gl_PointSize);
    gl_Position = pixels_to_clip(center);
    tint = vec4(in_color.rgb * get_vignette(center), 1.0) * in_color.a;
}
#else
flat in vec4 tint;
out vec4 out_color;

void main() {
    vec2 head = (gl_PointCoord - vec2(0.5, 0.32)) / 0.3;
    vec2 torso = (gl_PointCoord - vec2(0.5, 0.62)) / vec2(0.27, 0.38);
    float head_coverage = clamp(1.3 - 1.3 * dot(head, head), 0.0, 1.0);
    float torso_coverage = clamp(1.3 - 1.3 * dot(torso, torso), 0.0, 1.0);
    out_color =
        tint * vec4(vec3(max(head_coverage, 0.55 * torso_coverage)), max(head_coverage, torso_coverage));
}
#endif
