// One piece of confetti: a rectangle that is thrown upward, slowed by drag, and tumbles as it falls.
#ifdef VERTEX
#include view.glsl
in vec4 in_burst;  // xy: position on the view plane; z: age at the start of the tick; w: duration; in seconds
in vec4 in_launch;  // xy: displacement that the throw converges to; z: initial angle; w: radians per second
in vec4 in_color;  // w: fall speed
out vec2 local;
flat out vec4 tint;
const float DRAG_PER_SECOND = 5.0, LAUNCH_HEIGHT = 1.2, FLUTTER_DISTANCE = 0.14, FADE_SECONDS = 0.35;
const vec2 HALF_SIZE = vec2(0.125, 0.07);
const float MIN_LOGICAL_SCALE = 22.0;  // a piece does not shrink below its size at this scale

void main() {
    float age = max(0.0, in_burst.z + TICK_ELAPSED_SECONDS);
    float throw_progress = 1.0 - exp(-DRAG_PER_SECOND * age);
    float angle = in_launch.z + in_launch.w * age;
    vec2 offset = in_launch.xy * throw_progress
                  + vec2(FLUTTER_DISTANCE * sin(0.7 * angle) * throw_progress,
                         LAUNCH_HEIGHT - in_color.w * (age - throw_progress / DRAG_PER_SECOND));
    float tumble = abs(cos(1.7 * angle));
    local = 2.0 * get_corner(gl_VertexID) - 1.0;
    vec2 corner = local * HALF_SIZE * vec2(1.0, 0.3 + 0.7 * tumble) * min(1.0, 3.0 * throw_progress);
    corner = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * corner;
    vec2 center = view_to_pixels(in_burst.xy + offset);
    gl_Position = pixels_to_clip(center + corner * max(SCALE, MIN_LOGICAL_SCALE * PIXEL_RATIO));
    tint = vec4(in_color.rgb * (0.7 + 0.3 * tumble) * get_vignette(center), 1.0)
           * clamp((in_burst.w - age) / FADE_SECONDS, 0.0, 1.0);
}
#else
in vec2 local;
flat in vec4 tint;
out vec4 out_color;

void main() {
    vec2 coverage = clamp((1.0 - abs(local)) / fwidth(local) + 0.25, 0.0, 1.0);
    out_color = tint * coverage.x * coverage.y;
}
#endif
