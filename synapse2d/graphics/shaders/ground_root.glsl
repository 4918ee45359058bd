// A root that hangs from a bowl: a tapered, wavy strand that ends in a drop of light.
#include view.glsl
#include ground_common.glsl
const float GLOW_RADIUS = 0.7;
#ifdef VERTEX
in vec4 in_root;  // the top on the view plane, the length, and the half width at the top
in vec4 in_color;  // w: the phase of the wave
out vec2 local;  // across the root, and down from its top
flat out vec4 root, tint;

void main() {
    local = mix(vec2(-1.2, 0.0), vec2(1.2, in_root.z + GLOW_RADIUS), get_corner(gl_VertexID));
    gl_Position = pixels_to_clip(view_to_pixels(in_root.xy + vec2(local.x, -local.y)));
    root = in_root;
    tint = vec4(saturate_color(in_color.rgb), in_color.w);
}
#else
in vec2 local;
flat in vec4 root, tint;
out vec4 out_color;

void main() {
    float pixel_size = 1.0 / SCALE;
    float t = min(local.y / root.z, 1.0);
    float remainder = 1.0 - t;
    float center_x = 0.42 * sin(tint.w + 0.8 * t * root.z) * (0.25 + 0.75 * remainder) * min(1.0, 3.0 * t);
    float half_width = 0.018 + root.w * remainder * remainder;
    float coverage = stroke_line(local.x - center_x, 2.0 * half_width, pixel_size) * step(local.y, root.z);
    float tip_distance = length(local - vec2(center_x, root.z));
    float tip = stroke_line(tip_distance, 0.17, pixel_size) * min(1.0, 0.14 * SCALE);
    vec3 light = (mix(tint.rgb, AXON_EDGE_COLOR, 0.25) * (0.2 + 0.2 * t) + SKYLIGHT_COLOR) * coverage
                 + (0.7 * tint.rgb + 0.14) * (0.8 * tip + 0.36 * sharp_falloff(tip_distance, GLOW_RADIUS));
    float opacity = smoothstep(0.0, 0.7, local.y);  // hides the top, which is behind glass
    out_color = vec4(light, 0.85 * coverage) * opacity * get_fog_visibility(root.xy / GROUND_TO_VIEW);
}
#endif
