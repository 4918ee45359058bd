// Copies the cached ground to the target and, with PARALLAX, blends it over the separately scaled background.
// Haze and drifting light are evaluated per vertex. With PARALLAX they are added wherever the map is
// transparent. Otherwise the tiles contain `baked_haze`, and the difference from it becomes a tint, so that the
// pass meets the conditions in compat/bgra_texture.py.
#ifdef VERTEX
#include view.glsl
uniform vec4 map_uv_transform, background_uv_transform;  // xy: UV at the center; zw: UV per pixel
uniform vec3 top_haze, bottom_haze, drifting_light, baked_haze;
uniform vec2 drift_phase;  // in radians
in vec4 in_corners;  // a grid cell, as fractions of the viewport
out vec4 lighting;  // Mesa 22.3 reads the wrong input unless this is the first one
out vec4 uv;
const float TINT_GAIN = 1.3;  // the relative change in brightness for one unit of haze
const float TINT_SATURATION = 0.25;  // more would turn a gold floor olive
const float TINT_STEP_COUNT = 4096.0;  // a power of two, so that the sums of a plane are exact

// A sum of one term for each axis, so that a cell's values are planar.
vec3 get_haze(vec2 position) {
    vec2 waves = sin(vec2(6.5, 5.0) * position + drift_phase);
    float height = 0.85 * position.y * position.y + 0.15 * (1.0 - position.x);
    return mix(bottom_haze, top_haze, height) + drifting_light * (0.4 + 0.2 * (waves.x + waves.y));
}

vec3 get_tint(vec2 position) {
    float vignette = get_vignette((position - 0.5) * VIEWPORT_SIZE);
    vec3 difference = min(get_haze(position) - baked_haze, 0.0);
    difference = mix(vec3(dot(difference, vec3(1.0 / 3.0))), difference, TINT_SATURATION);
    return vignette + TINT_GAIN * (1.0 - 0.6 * FOCUS_STRENGTH) * difference;
}

vec3 quantize_tint(vec3 tint) { return floor(tint * TINT_STEP_COUNT) / TINT_STEP_COUNT; }

// The value at `corner` of the plane that is closest to the tints at the cell's four corners.
vec3 get_planar_tint(vec2 corner) {
    vec3 bottom_left = get_tint(in_corners.xy), bottom_right = get_tint(in_corners.zy);
    vec3 top_left = get_tint(in_corners.xw), top_right = get_tint(in_corners.zw);
    vec3 center = quantize_tint(0.25 * (bottom_left + bottom_right + top_left + top_right));
    vec3 slope_x = quantize_tint(0.5 * (bottom_right + top_right - bottom_left - top_left));
    vec3 slope_y = quantize_tint(0.5 * (top_left + top_right - bottom_left - bottom_right));
    vec3 extent = 0.5 * (abs(slope_x) + abs(slope_y));
    return clamp(center, extent, 1.0 - extent) + (corner.x - 0.5) * slope_x + (corner.y - 0.5) * slope_y;
}

void main() {
    vec2 corner = get_corner(gl_VertexID);
    vec2 position = mix(in_corners.xy, in_corners.zw, greaterThan(corner, vec2(0.5)));
    vec2 pixel = (position - 0.5) * VIEWPORT_SIZE;
    gl_Position = pixels_to_clip(pixel);
    // Whole periods are subtracted, because wrapping is slow in software.
    vec2 center_pixel = 0.5 * (in_corners.xy + in_corners.zw - 1.0) * VIEWPORT_SIZE;
    vec2 uv_origin = map_uv_transform.xy - floor(map_uv_transform.xy + center_pixel * map_uv_transform.zw);
    uv = vec4(uv_origin + pixel * map_uv_transform.zw,
              PARALLAX == 1 ? background_uv_transform.xy + pixel * background_uv_transform.zw : vec2(0.0));
#if !BACKGROUND
    lighting = vec4(position, 0.0, get_vignette(pixel));
#elif PARALLAX
    lighting = vec4(get_haze(position), get_vignette(pixel));
#else
    lighting = vec4(get_planar_tint(corner), sign(SCALE));  // a constant 1 would repack the varyings
#endif
}
#else
uniform sampler2D map_texture, background_texture;
in vec4 lighting;
in vec4 uv;
out vec4 out_color;

void main() {
    vec4 map = texture(map_texture, uv.xy);
#if !BACKGROUND
    // The window has no frame, so roots and dendrites fade out before its edges.
    vec2 edge_distance = min(lighting.xy, 1.0 - lighting.xy);
    float opacity = smoothstep(0.0, 0.06, edge_distance.x) * smoothstep(0.0, 0.16, edge_distance.y);
    out_color = vec4(map.rgb * lighting.a, map.a) * opacity;
#elif PARALLAX
    // Dither by half a level, to hide banding in dark gradients.
    float noise = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))) - 0.5;
    vec3 background = texture(background_texture, uv.zw).rgb + lighting.rgb;
    out_color = vec4((map.rgb + background * (1.0 - map.a)) * lighting.a + noise / 255.0, 1.0);
#else
    out_color = map * lighting;
#endif
}
#endif
