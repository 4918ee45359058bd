// The interior of an axon: a bright core, the fibers around it, and a highway's myelin sheaths.
#include view.glsl
#include ground_common.glsl
#ifdef VERTEX
#include ground_ribbon.glsl
out vec2 point, normal, ribbon_position;
flat out float axon_length, half_width, is_highway, seed;
flat out vec3 start_color, end_color;

void main() {
    emit_ribbon_vertex(in_lengths.w + 0.45, point, normal, ribbon_position);
    axon_length = in_lengths.z;
    half_width = in_lengths.w;
    is_highway = in_start_color.w;
    seed = in_end_color.w;
    start_color = in_start_color.rgb;
    end_color = in_end_color.rgb;
}
#else
in vec2 point, normal, ribbon_position;
flat in float axon_length, half_width, is_highway, seed;
flat in vec3 start_color, end_color;
out vec4 out_color;

float shade_fibers(float end_weight, float pixel_size) {
    float light = 0.0;
    for (int index = 0; index < 4; index++) {
        float phase = ribbon_position.x * (0.33 + 0.07 * float(index)) + 1.9 * float(index) + seed;
        float spread_offset = (float(index) - 1.5) * 0.95;
        float dist =
            ribbon_position.y - mix(sin(phase) * (0.42 + 0.13 * float(index)), spread_offset, end_weight);
        light += stroke_line(dist, 0.028, pixel_size) * (0.17 + 0.1 * cos(phase));
    }
    return light;
}

// Evenly spaced lights along both edges.
float shade_edge_lights(float pixel_size) {
    vec2 offset =
        vec2(get_grid_distance(ribbon_position.x, 1.25), abs(ribbon_position.y) - half_width + 0.25);
    return stroke_line(length(offset), 0.075, pixel_size) * min(1.0, 0.07 / pixel_size) * 0.55
           + 0.07 * sharp_falloff(length(offset), 0.25);
}

// Small circles that are visible only at high zoom.
float shade_vesicles(float pixel_size) {
    vec2 cell = floor(ribbon_position / vec2(0.8, 0.6)) + vec2(0.0, 8.0 * seed);
    float noise_value = hash_cell(cell);
    float radius = 0.04 + 0.11 * fract(noise_value * 13.0);
    vec2 offset = (fract(ribbon_position / vec2(0.8, 0.6)) - 0.5) * vec2(0.8, 0.6)
                  - (fract(noise_value * vec2(53.0, 97.0)) - 0.5) * vec2(0.44, 0.24);
    float dist = length(offset) - radius;
    float is_present = step(0.55, noise_value) * step(abs(ribbon_position.y), 1.2);
    return (0.13 * stroke_line(dist, 0.018, 1.5 / SCALE) + 0.04 * fill_edge(dist, pixel_size)) * is_present
           * smoothstep(15.0, 45.0, SCALE);
}

vec4 shade_myelin(float pixel_size, float overview_weight) {
    float pitch = (axon_length - 6.0) / max(round((axon_length - 6.0) / 7.5), 1.0);
    float node_distance = get_grid_distance(ribbon_position.x - 3.0, pitch);
    float in_sheath_range = step(abs(2.0 * ribbon_position.x - axon_length), axon_length - 6.0);
    vec2 corner_offset = vec2(0.72 * (2.3 - node_distance), abs(ribbon_position.y) - half_width + 1.3);
    float dist = length(max(corner_offset, 0.0)) + min(max(corner_offset.x, corner_offset.y), 0.0) - 1.58;
    float sheath = fill_edge(dist, pixel_size) * in_sheath_range;
    float wraps =
        stroke_line(get_grid_distance(ribbon_position.x + 0.22 * ribbon_position.y * ribbon_position.y, 0.62),
                    0.035, pixel_size)
        * smoothstep(-0.3, -0.1, -pixel_size);
    vec3 sheath_color = mix(AXON_EDGE_COLOR, vec3(0.55, 0.5, 1.0), 0.5);
    vec3 light = sheath * AXON_SURFACE_COLOR
                 + sheath_color * sheath * (0.16 + 0.42 * sharp_falloff(dist, 1.3) + 0.1 * wraps
                     + 0.3 * overview_weight);
    light += sheath_color * stroke_line(dist, 0.05, pixel_size) * in_sheath_range * 0.7;
    // The node between two sheaths.
    light += AXON_CORE_COLOR * sharp_falloff(length(vec2(node_distance, ribbon_position.y * 0.8)), 1.6) * 0.7
             * step(2.0, min(ribbon_position.x, axon_length - ribbon_position.x) + 0.6);
    return vec4(light, 0.92 * sheath);
}

void main() {
    float pixel_size = get_pixel_size(normal);
    float overview_weight = get_overview_weight();
    float end_distance = min(ribbon_position.x, axon_length - ribbon_position.x);
    float end_weight = smooth_falloff(max(end_distance, 0.0), 4.5);
    vec3 base_color =
        mix(AXON_CORE_COLOR, 2.0 * ribbon_position.x < axon_length ? start_color : end_color,
            0.9 * end_weight);
    out_color = vec4(base_color
                         * (shade_fibers(end_weight, pixel_size) + shade_vesicles(pixel_size)
                            + shade_edge_lights(pixel_size) * (1.0 - is_highway) * step(3.0, end_distance)),
                     0.0);
    if (is_highway > 0.5) {
        vec4 sheath = shade_myelin(pixel_size, overview_weight);
        out_color = sheath + out_color * (1.0 - sheath.a);
    }
    // In the overview, axons within a layer are brighter than axons between layers, so that the rings are
    // visible.
    float ring_weight = smoothstep(0.85, 0.97, abs(dot(normal, point)) / max(length(point), 1e-4));
    float width = 0.085 + 0.05 * is_highway + 0.06 * end_weight
                  + overview_weight * (0.08 + 0.55 * max(ring_weight, is_highway));
    float core = stroke_line(ribbon_position.y, width, pixel_size);
    out_color.rgb +=
        base_color
        * (0.2 * sharp_falloff(ribbon_position.y, 1.2) + 0.3 * sharp_falloff(ribbon_position.y, 0.3));
    out_color.rgb += 0.6 * base_color * core
                     + (0.15 + 0.3 * is_highway) * (1.0 - overview_weight)
                           * stroke_line(ribbon_position.y, 0.45 * width, pixel_size);
    out_color.rgb *=
        // Dimmer than agents and signals.
        get_fog_visibility(point) * (0.52 + 0.14 * is_highway
            + overview_weight * (0.5 * ring_weight - 0.2) * (1.0 - is_highway));
}
#endif
