// The translucent playfield and its glowing border. It is drawn once per window size.
#include shapes.glsl
#ifdef VERTEX
void main() {
    gl_Position = vec4(get_corner(gl_VertexID) * 2.0 - 1.0, 0.0, 1.0);
}
#else
uniform vec2 center;          // in pixels from the bottom left
uniform float field_scale;    // pixels per field unit
uniform float pixel_ratio;    // pixels per layout unit
uniform vec2 half_size;       // in field units
uniform float corner_radius;  // in field units
uniform vec3 accent_color;
out vec4 out_color;

void main() {
    vec2 position = (gl_FragCoord.xy - center) / field_scale;
    float border_distance = get_box_distance(position, half_size, corner_radius) * field_scale / pixel_ratio;
    float coverage = clamp(0.5 - border_distance * pixel_ratio, 0.0, 1.0);
    float normalized_radius = length(position / half_size);

    vec3 floor_color = mix(vec3(0.070, 0.042, 0.135), vec3(0.016, 0.012, 0.052), smoothstep(0.0, 1.1, normalized_radius));
    floor_color += accent_color * (0.13 * exp(min(border_distance, 0.0) / 16.0) + 0.05 * exp(min(border_distance, 0.0) / 60.0));
    vec2 grid_distance = abs(fract(mat2(0.5, 0.5, 1.0, -1.0) * position / 110.0) - 0.5) * 98.0 * field_scale / pixel_ratio;
    floor_color += vec3(0.016, 0.016, 0.034) * (1.0 - smoothstep(0.0, 1.0, min(grid_distance.x, grid_distance.y)));
    float center_distance = length(position) * field_scale / pixel_ratio;
    float circle_radius = 0.36 * half_size.y * field_scale / pixel_ratio;
    floor_color += accent_color * 0.09 * (1.0 - smoothstep(0.0, 1.2, abs(abs(center_distance - circle_radius) - 3.0)));
    floor_color += accent_color * 0.16 * (1.0 - smoothstep(0.0, 1.0, abs(border_distance + 9.0)));

    out_color = vec4(floor_color, 0.62) * coverage;
    out_color.rgb += accent_color * (1.0 - coverage) * (0.24 * exp(-max(border_distance, 0.0) / 7.0) + 0.08 * exp(-max(border_distance, 0.0) / 36.0));
    float border_coverage = clamp((1.1 - abs(border_distance)) * pixel_ratio + 0.5, 0.0, 1.0);
    out_color = mix(out_color, vec4(mix(accent_color, vec3(1.0), 0.2), 1.0), border_coverage);
    // Dither by less than one color level, to prevent banding in the dark gradients.
    out_color.rgb += (fract(52.98 * fract(dot(gl_FragCoord.xy, vec2(0.0671, 0.00584)))) - 0.5) / 255.0;
}
#endif
