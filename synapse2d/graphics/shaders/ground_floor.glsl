// The additive pattern of one kind of floor. Each kind is compiled separately, because a software renderer
// executes every branch of a shader.
#include view.glsl
#include ground_common.glsl
#include ground_polar.glsl
#ifdef VERTEX
void main() { emit_disc_vertex(0.5 - PROMENADE_WIDTH); }
#else
float stroke_grid(vec2 position, float pitch, float width, vec2 pixel_size) {
    return max(stroke_line(get_grid_distance(position.x, pitch), width, pixel_size.x),
               stroke_line(get_grid_distance(position.y, pitch), width, pixel_size.y));
}
vec2 rotate_45_degrees(vec2 position) {
    return vec2(position.x + position.y, position.y - position.x) * 0.7071068;
}
#define DIAGONAL_PIXEL_SIZE (1.6 / SCALE)

#if defined(LIBRARY)
// Herringbone parquet with a studded border.
vec3 shade_pattern(FloorPoint point) {
    vec2 grid_position = rotate_45_degrees(point.position) / 0.42;
    vec2 cell = floor(grid_position);
    float diagonal_index = mod(cell.x - cell.y, 8.0);
    float is_horizontal = step(diagonal_index, 3.5);
    vec2 corner_cell = cell - mix(vec2(0.0, 7.0 - diagonal_index), vec2(diagonal_index, 0.0), is_horizontal);
    vec2 size = mix(vec2(1.0, 4.0), vec2(4.0, 1.0), is_horizontal);
    vec2 plank_position = grid_position - corner_cell;
    vec2 edge = min(plank_position, size - plank_position) * 0.42;
    float seam = stroke_line(min(edge.x, edge.y), 0.035, DIAGONAL_PIXEL_SIZE);
    float wood =
        (0.05 + 0.045 * hash_cell(corner_cell + point.seed) + 0.018 * is_horizontal) * (1.0 - 0.75 * seam);
    float border = fill_annulus(point, point.pattern_radius - 0.55, point.pattern_radius + 1.0);
    float studs = stroke_line(abs(point.radius - point.pattern_radius + 0.28)
                                  + get_grid_distance(point.angle, TAU / 64.0) * point.radius,
                              0.3, point.radial_pixel_size);
    return point.base_color * vec3(1.15, 0.95, 0.8)
           * (mix(wood, 0.03 + 0.2 * studs, border)
              + 0.3 * stroke_circle(point, point.pattern_radius - 0.55, 0.035));
}

#elif defined(ARCADE)
// A dance floor with randomly lit tiles.
vec3 shade_pattern(FloorPoint point) {
    vec2 grid_position = rotate_45_degrees(point.position);
    float noise_value = hash_cell(grid_position / 1.1 + 31.0 * point.seed);
    float edge = min(get_grid_distance(grid_position.x, 1.1), get_grid_distance(grid_position.y, 1.1));
    vec3 tile_color = noise_value < 0.07   ? CYAN * 0.8
                      : noise_value < 0.17 ? point.base_color
                      : noise_value < 0.3  ? vec3(0.5, 0.3, 1.0)
                                           : point.base_color * 0.12;
    float tile = fill_edge(0.07 - edge, DIAGONAL_PIXEL_SIZE) * (0.12 + 0.2 * sharp_falloff(edge - 0.07, 0.4));
    return tile_color * tile + point.base_color * 0.17 * stroke_line(edge, 0.03, DIAGONAL_PIXEL_SIZE);
}

#elif defined(CLASSROOM)
// A square grid, with angular tick marks at the edge.
vec3 shade_pattern(FloorPoint point) {
    vec2 pixel_size = 1.0 / GROUND_TO_VIEW / SCALE;
    float paper = 0.045 * stroke_grid(point.position, 0.4, 0.022, pixel_size)
                  + 0.12 * stroke_grid(point.position, 2.0, 0.035, pixel_size);
    float tick_marks = stroke_spokes(point, 120.0, 0.0, 0.035)
                       * fill_annulus(point, point.pattern_radius - 0.3, point.pattern_radius);
    tick_marks =
        max(tick_marks, stroke_spokes(point, 24.0, 0.0, 0.05)
                            * fill_annulus(point, point.pattern_radius - 0.62, point.pattern_radius));
    return point.base_color
           * (0.012 + paper * fill_annulus(point, -1.0, point.pattern_radius - 0.75) + 0.32 * tick_marks
              + 0.2 * stroke_circle(point, point.pattern_radius - 0.75, 0.03));
}

#elif defined(PLAZA)
// Concentric paving around a rosette.
vec3 shade_pattern(FloorPoint point) {
    float ring_index = floor(point.radius / 0.68);
    float count = 6.0 * ring_index + 6.0;
    float stone =
        hash_cell(vec2(mod(point.angle / TAU * count + 0.5 * ring_index, count), ring_index + point.seed));
    float joint = max(stroke_line(get_grid_distance(point.radius, 0.68), 0.045, point.radial_pixel_size),
                      stroke_spokes(point, count, 0.5 * ring_index, 0.045));
    float paving = (0.04 + 0.055 * stone) * (1.0 - joint);
    float sweep = get_grid_distance(point.angle, TAU / 12.0) * point.radius;
    float petal = sweep - 0.52 * sin(clamp((point.radius - 1.0) / 2.3, 0.0, 1.0) * 3.1416);
    float rose = (0.2 * stroke_line(petal, 0.035, point.tangential_pixel_size)
                  + 0.05 * fill_edge(petal, point.tangential_pixel_size))
                 * fill_annulus(point, 1.0, 3.3);
    return point.base_color
           * (mix(paving, 0.012 + rose, fill_annulus(point, -1.0, 3.4))
              + 0.3 * stroke_circle(point, 3.4, 0.045));
}

#elif defined(FORGE)
// Hexagonal plates with glowing seams, and a hazard stripe at the edge.
vec3 shade_pattern(FloorPoint point) {
    const vec2 PITCH = vec2(1.0, 1.7320508);
    vec2 grid_position = point.position / 1.15;
    vec2 even_offset = mod(grid_position, PITCH) - 0.5 * PITCH;
    vec2 odd_offset = mod(grid_position - 0.5 * PITCH, PITCH) - 0.5 * PITCH;
    vec2 offset = dot(even_offset, even_offset) < dot(odd_offset, odd_offset) ? even_offset : odd_offset;
    float edge = (0.5 - max(abs(offset.x), dot(abs(offset), 0.5 * PITCH))) * 1.15;
    float noise_value = hash_cell((grid_position - offset) * 2.0 + 0.25 + 17.0 * point.seed);
    float heat = 0.35 + 0.65 * smooth_falloff(point.radius, point.pattern_radius);
    vec3 plates =
        vec3(0.025, 0.024, 0.03) * (0.3 + noise_value) + point.base_color * 0.08 * step(0.9, noise_value);
    plates += vec3(1.0, 0.52, 0.14) * heat
              * (0.42 * stroke_line(edge, 0.04, DIAGONAL_PIXEL_SIZE) + 0.1 * sharp_falloff(edge, 0.25));
    float stripes = stroke_line(get_grid_distance(point.angle * point.pattern_radius + point.radius,
                                                  TAU * point.pattern_radius / 56.0),
                                0.3, DIAGONAL_PIXEL_SIZE * 1.4);
    return mix(plates,
               point.base_color * 0.24 * stripes
                   * fill_annulus(point, point.pattern_radius - 0.36, point.pattern_radius - 0.08),
               fill_annulus(point, point.pattern_radius - 0.45, point.pattern_radius + 1.0));
}

#elif defined(REVIEW)
// A lens iris: curved blades, each lit along one edge, inside a dial.
vec3 shade_pattern(FloorPoint point) {
    float sweep = point.angle + 0.42 * point.radius;
    float blades = fill_annulus(point, 0.9, point.pattern_radius - 0.5);
    float edge =
        stroke_line(get_grid_distance(sweep, TAU / 12.0) * point.radius, 0.06, DIAGONAL_PIXEL_SIZE * 1.5);
    float across = fract(sweep * 12.0 / TAU);
    float shade = across * across * min(1.0, (1.0 - across) * point.radius * SCALE * 0.2);
    float dial = stroke_spokes(point, 48.0, 0.0, 0.2)
                 * fill_annulus(point, point.pattern_radius - 0.36, point.pattern_radius - 0.16);
    return point.base_color
           * ((0.36 * edge + 0.17 * shade) * blades + 0.3 * dial
              + 0.3 * stroke_circle(point, point.pattern_radius - 0.5, 0.035));
}

#elif defined(REST)
// A star field with a crescent moon.
vec3 shade_pattern(FloorPoint point) {
    vec2 cell = floor(point.position / 0.8) + 13.0 * point.seed;
    float noise_value = hash_cell(cell);
    vec2 star = abs(fract(point.position / 0.8) - 0.25
                    - 0.5 * vec2(noise_value * 37.0 - floor(noise_value * 37.0), hash_cell(cell + 71.0)))
                * 0.8;
    float size = 0.05 + 0.08 * noise_value * noise_value * noise_value;
    float stars = stroke_line(length(star), size, DIAGONAL_PIXEL_SIZE) * min(1.0, size / DIAGONAL_PIXEL_SIZE)
                  + 0.3 * noise_value * sharp_falloff(length(star), 0.2);
    float moon = fill_edge(max(length(point.position - vec2(0.0, -2.6)) - 1.35,
                               1.15 - length(point.position - vec2(0.55, -2.3))),
                           DIAGONAL_PIXEL_SIZE);
    float nebula = smooth_falloff(
        point.position.y - 0.5 * point.position.x + 1.0 + 0.7 * sin(0.8 * point.position.x), 3.0);
    float orbits = stroke_line(get_grid_distance(point.radius, 1.9), 0.025, point.radial_pixel_size)
                   * step(1.0, point.radius);
    return point.base_color * (0.1 * orbits + 0.36 * moon) + vec3(0.09, 0.06, 0.22) * nebula
           + mix(point.base_color, vec3(1.0), 0.4) * 0.55 * stars * step(0.35, noise_value) * (1.0 - moon);
}

#elif defined(JUNCTION)
// Ripples around the lantern or the planter.
vec3 shade_pattern(FloorPoint point) {
    float pores = stroke_spokes(point, 14.0, point.seed * 0.37, 0.3);
    float ripples = stroke_line(get_grid_distance(point.radius, 0.42), 0.022, point.radial_pixel_size)
                    * smooth_falloff(point.radius, point.pattern_radius);
    return AXON_CORE_COLOR * (0.14 * ripples + 0.3 * stroke_circle(point, 1.68, 0.06) * (1.0 - pores));
}
#endif

void main() {
    FloorPoint point = get_floor_point();
    float opacity = smoothstep(4.0, 10.0, SCALE);  // the lower limit must match ground_geometry.py
    out_color = vec4(shade_pattern(point) * fill_annulus(point, -1.0, point.pattern_radius) * opacity
                         * min(point.brightness, 0.9) * get_fog_visibility(disc.xy + local),
                     0.0);
}
#endif
