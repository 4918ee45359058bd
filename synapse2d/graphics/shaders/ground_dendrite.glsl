// One branch of a dendrite: a curved, tapered line, with a point of light if it is a tip.
#include view.glsl
#include ground_common.glsl
const float TIP_GLOW_RADIUS = 0.22;
#ifdef VERTEX
in vec4 in_endpoints;  // on the ground
in vec4 in_shape;  // half width at the start and the end, bend, 1 for a tip
in vec4 in_color;
out vec2 local;  // on the view plane: along the branch and across it
out vec3 base_color;
flat out vec4 branch;  // half widths, curve height, 1 for a tip
flat out vec2 span;  // length, and opacity at this scale

void main() {
    vec2 chord = in_endpoints.zw - in_endpoints.xy;
    vec2 projected_chord = chord * GROUND_TO_VIEW;
    vec2 direction = normalize(projected_chord);
    vec2 corner = get_corner(gl_VertexID);
    span = vec2(length(projected_chord), smoothstep(0.12, 0.3, 2.0 * in_shape.x * SCALE));
    branch = vec4(in_shape.xy, in_shape.z * 0.5 * dot(chord, chord) / span.x, in_shape.w);
    float padding = max(in_shape.x, TIP_GLOW_RADIUS * in_shape.w) + 1.5 / SCALE;
    local = mix(vec2(-padding, min(branch.z, 0.0) - padding),
                vec2(span.x + padding, max(branch.z, 0.0) + padding), corner);
    vec2 view_position =
        in_endpoints.xy * GROUND_TO_VIEW + direction * local.x + vec2(-direction.y, direction.x) * local.y;
    gl_Position = pixels_to_clip(view_to_pixels(view_position));
    base_color = mix(in_color.rgb, AXON_EDGE_COLOR, 0.25);
    span.y *= get_fog_visibility(in_endpoints.xy);
}
#else
in vec2 local;
in vec3 base_color;
flat in vec4 branch;
flat in vec2 span;
out vec4 out_color;

void main() {
    float t = clamp(local.x / span.x, 0.0, 1.0);
    float remainder = 1.0 - t;
    float pixel_size = 1.0 / SCALE;
    float slope = 4.0 * branch.z * (remainder - t) / span.x;
    float across = (local.y - 4.0 * branch.z * t * remainder) * inversesqrt(1.0 + slope * slope);
    float dist = length(vec2(local.x - t * span.x, across));
    float radius =
        branch.y + (branch.x - branch.y) * remainder * remainder * (0.4 + 0.6 * remainder * remainder);
    float coverage = stroke_line(dist, 2.0 * radius, pixel_size);
    // Only roots are hollow, with bright edges. Thinner branches are uniform, so that forks have no seam.
    float hollowness = smoothstep(0.05, 0.16, radius) * smoothstep(0.0, 0.09, radius - dist);
    vec3 light = (SKYLIGHT_COLOR + saturate_color(base_color) * (0.3 - 0.14 * hollowness)) * coverage;
    float tip_distance = length(local - vec2(span.x, 0.0));
    float tip_coverage = stroke_line(tip_distance, 0.075, pixel_size) * min(1.0, 0.07 * SCALE);
    light += (0.55 * base_color + 0.1 * max(base_color.r, base_color.b))
             * (tip_coverage + 0.4 * sharp_falloff(tip_distance, TIP_GLOW_RADIUS)) * branch.w;
    out_color = vec4(light, coverage) * span.y;
}
#endif
