// The top of a neuron: a pool of light, inside a paved promenade with a lit rim.
#include view.glsl
#include ground_common.glsl
#include ground_polar.glsl
#ifdef VERTEX
void main() { emit_disc_vertex(1.2); }
#else
const float CENTER_LUMINANCE = 0.255;  // the floor pattern and the props' light pools add to it

void main() {
    FloorPoint point = get_floor_point();
    float disc_radius = disc.z;
    float dist = point.radius - disc_radius;
    float overview_weight = get_overview_weight();
    float coverage = fill_edge(dist, point.radial_pixel_size);
    float pattern_mask = fill_annulus(point, -1.0, point.pattern_radius);
    vec3 hue = saturate_color(point.base_color);
    vec3 unit_light = hue / (0.17 + 0.58 * dot(hue, vec3(0.2126, 0.7152, 0.0722)));  // of similar luminance
    // Warm hues turn olive when they are dim, so their shadows shift toward red and violet.
    vec3 shadow_light = unit_light * mix(vec3(1.0), vec3(1.1, 0.76, 1.0), hue.r)
        + vec3(0.0, 0.0, 0.3 * step(point.brightness, 1.0));

    float pool = smooth_falloff(point.radius, 1.12 * disc_radius);
    vec3 floor_light = mix(0.085 * shadow_light, CENTER_LUMINANCE * mix(unit_light, vec3(1.0), 0.11), pool);
    floor_light *= 1.0 - 0.4 * sharp_falloff(point.radius - point.pattern_radius, 0.7);

    float slab_count = 6.0 * round(0.65 * disc_radius);
    float slab = hash_cell(vec2(mod(point.angle / TAU * slab_count, slab_count), point.seed));
    float joints = stroke_spokes(point, slab_count, 0.0, 0.04);
    float sheen = smooth_falloff(dot(local, vec2(0.8, -0.6)) / disc_radius + 0.55, 0.7);
    vec3 stone_color = mix(hue * mix(vec3(1.0), vec3(1.04, 0.81, 1.0), hue.r), vec3(0.3, 0.36, 0.8),
        0.19 * step(point.brightness, 1.0));
    vec3 promenade_light = stone_color * (0.27 + 0.045 * slab + 0.09 * sheen + 0.1 * sharp_falloff(dist, 1.4))
        * (1.0 - 0.3 * joints);
    // Small lamps are set into every third joint.
    float lamp_distance =
        length(vec2(get_grid_distance(point.angle, 3.0 * TAU / slab_count) * point.radius, dist + 0.5));
    promenade_light += mix(hue, vec3(1.0, 0.9, 0.8), 0.4) * (1.0 - overview_weight)
                       * (0.5 * stroke_line(lamp_distance, 0.2, 1.6 / SCALE)
                           + 0.2 * sharp_falloff(lamp_distance, 1.1));
    vec3 light = mix(promenade_light, floor_light, pattern_mask);
    light += hue * 0.22 * stroke_circle(point, point.pattern_radius, 0.05) * step(1.0, point.pattern_radius);
    light += unit_light * overview_weight * 0.1 * pool;
    light = (SKYLIGHT_COLOR * (0.6 - 0.4 * hue.r) + light * point.brightness) * coverage;

    float rim = stroke_circle(point, disc_radius - 0.07, 0.14 + 0.2 * overview_weight);
    float rim_brightness = 0.35 + 0.65 * point.brightness;
    light += hue * 0.13 * sharp_falloff(dist, 1.2) * point.brightness;
    light = mix(light, SKYLIGHT_COLOR + mix(hue, point.base_color, 0.6) * (0.62 + 0.28 * sheen)
        * rim_brightness, rim);
    vec2 ground_position = disc.xy + local;
    out_color =
        vec4(light * get_fog_visibility(ground_position) + get_dither_noise(ground_position) * coverage,
             max(coverage, rim));
}
#endif
