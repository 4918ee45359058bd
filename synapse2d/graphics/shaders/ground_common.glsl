// Functions shared by the ground shaders. Points are on the ground, in units. Include view.glsl first.
// Pixel sizes are computed analytically, because derivatives would differ between tiles.
#define TAU 6.2831853
const vec2 GROUND_TO_VIEW = vec2(1.0, 0.5);  // scales a ground point to the view plane
const vec3 CYAN = vec3(0.212, 0.886, 1.0);
uniform mat4 palette;  // from the atmosphere
#define AXON_EDGE_COLOR palette[0].rgb
#define AXON_SURFACE_COLOR palette[1].rgb
#define AXON_CORE_COLOR palette[2].rgb
#define SKYLIGHT_COLOR palette[3].rgb

vec4 ground_to_clip(vec2 point) { return pixels_to_clip(view_to_pixels(point * GROUND_TO_VIEW)); }

// The ground distance that one pixel spans along a unit vector.
float get_pixel_size(vec2 direction) { return length(direction / GROUND_TO_VIEW) / SCALE; }

// 1 in the overview, and 0 at street scale and closer.
float get_overview_weight() { return 1.0 - smoothstep(1.0, 2.9, log(SCALE / PIXEL_RATIO)); }

// The fraction of light that the fog transmits.
float get_fog_visibility(vec2 point) {
    return 1.0 - smoothstep(0.91, 1.32, length(point) / float(MAP_RADIUS));
}

// Saturates a color for use at low brightness, where it would otherwise look gray.
vec3 saturate_color(vec3 base_color) { return base_color * (0.35 + 0.65 * base_color); }

// Antialiased coverage of a shape and of a line, from a signed distance.
float fill_edge(float dist, float pixel_size) { return clamp(0.5 - dist / pixel_size, 0.0, 1.0); }
float stroke_line(float dist, float width, float pixel_size) {
    return fill_edge(abs(dist) - 0.5 * width, 1.1 * pixel_size)
           - fill_edge(abs(dist) + 0.5 * width, 1.1 * pixel_size);
}

// The distance to the nearest multiple of `pitch`.
float get_grid_distance(float value, float pitch) { return abs(fract(value / pitch + 0.5) - 0.5) * pitch; }

// A falloff with a rounded peak of 1, which reaches 0 at `radius`.
float smooth_falloff(float dist, float radius) {
    float remainder = max(1.0 - dist * dist / (radius * radius), 0.0);
    return remainder * remainder;
}

// A falloff with a sharp peak of 1, which reaches 0 at `radius`.
float sharp_falloff(float dist, float radius) {
    float remainder = max(1.0 - abs(dist) / radius, 0.0);
    return remainder * remainder * remainder;
}

// A value in 0..1 for each integer cell. Integer arithmetic gives the same result on every driver.
float hash_cell(vec2 cell) {
    uvec2 bits = uvec2(ivec2(floor(cell)) + 1048576);
    uint mixed = bits.x * 0x9E3779B1u + bits.y * 0x85EBCA77u;
    mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6Du;
    return float((mixed ^ mixed >> 13) * 0x297A2D39u >> 16) / 65535.0;
}

// Half a level of noise, fixed to the map, which hides banding in dark gradients.
float get_dither_noise(vec2 point) {
    return (fract(dot(floor(point * GROUND_TO_VIEW * SCALE + 0.25), vec2(0.7548777, 0.5698403))) - 0.5)
           / 255.0;
}
