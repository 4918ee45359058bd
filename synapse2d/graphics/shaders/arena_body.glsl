// An arena body: an agent's own head in a bubble of its collision radius, or a gray square for a bot.
// `v_position` is in body radii, with y down. The output is premultiplied.
#include shapes.glsl
#ifdef VERTEX
uniform vec4 view;
uniform float pixel;
in vec4 in_shape;       // x, y, radius, opacity
in vec4 in_motion;      // stretch vector, gaze direction
in vec4 in_material;    // color, 1 for a bot
in vec4 in_expression;  // chasing, fleeing, eye openness, fullness
in vec3 in_indicators;  // boost charge, 1 for a crown, body index
out vec2 v_position;
flat out vec4 v_material, v_expression;
flat out vec3 v_indicators;
flat out vec2 v_gaze;
flat out float v_opacity, v_radius_pixels;

void main() {
    vec2 corner = get_corner(gl_VertexID) * 2.0 - 1.0;
    float radius = max(in_shape.z, 1e-4);
    v_position = corner * (1.04 + 3.5 * pixel / radius);
    if (in_material.a == 0.0) v_position.x = corner.x * max(abs(v_position.x), 1.42);  // for the ears
    if (in_material.a == 0.0) v_position.y = corner.y * max(abs(v_position.y), 1.9);  // for the hat and the body
    float stretch = length(in_motion.xy);
    vec2 stretch_direction = in_motion.xy / max(stretch, 1e-4);
    vec2 stretched = v_position * (1.0 - 0.45 * stretch) + 1.45 * stretch * stretch_direction * dot(v_position, stretch_direction);
    gl_Position = vec4((in_shape.xy + stretched * radius) * view.xy + view.zw, 0.0, 1.0);
    v_material = in_material;
    v_expression = in_expression;
    v_indicators = in_indicators;
    v_opacity = in_shape.w;
    v_gaze = in_motion.zw;
    v_radius_pixels = radius / pixel;
}
#else
uniform sampler2D heads, faces;
const float UNITS_PER_RADIUS = 0.45;
// The center's height above the center of the head or the face, and the size, in units: see head_textures.py.
const vec2 HEAD_WINDOW = vec2(-0.04, 1.75), FACE_WINDOW = vec2(0.0, 2.0 / 3.0);
in vec2 v_position;
flat in vec4 v_material, v_expression;
flat in vec3 v_indicators;
flat in vec2 v_gaze;
flat in float v_opacity, v_radius_pixels;
out vec4 out_color;

float get_coverage(float signed_distance) {
    return clamp(0.5 - signed_distance * v_radius_pixels, 0.0, 1.0);
}

vec4 sample_tile(sampler2D tiles, vec2 window, vec2 position) {
    vec2 size = vec2(textureSize(tiles, 0));
    vec2 uv = clamp((position * UNITS_PER_RADIUS + vec2(0.0, window.x)) / window.y + 0.5, 0.02, 0.98);
    float level = log2(size.x / window.y * UNITS_PER_RADIUS / v_radius_pixels) - 0.4;
    return textureLod(tiles, vec2(uv.x, (uv.y + v_indicators.z) * size.x / size.y), level);
}

void main() {
    float is_bot = v_material.a, chasing = v_expression.x, fleeing = v_expression.y, fullness = v_expression.w;
    vec3 accent = v_material.rgb;
    vec3 highlight_color = mix(accent, vec3(1.0), 0.35 + 0.6 * fullness);
    float body_distance = get_box_distance(v_position, vec2(1.0 - 0.12 * is_bot), 1.0 - 0.8 * is_bot);

    // Diffuse light from the top left, plus rim light.
    vec2 light_offset = v_position + vec2(0.35, 0.55);
    float diffuse = max(0.0, 1.0 - 0.42 * dot(light_offset, light_offset));
    float rim = max(0.0, 1.0 + 3.0 * body_distance);
    vec3 color = mix(vec3(0.05, 0.06, 0.12), vec3(0.16, 0.19, 0.30), diffuse);
    color += accent * (0.13 + 0.42 * diffuse * diffuse + 0.36 * rim * rim + 0.4 * fullness) * (1.0 - 0.5 * is_bot);
    color = mix(color, mix(highlight_color, accent, is_bot), get_coverage(-body_distance - 0.025 - 0.9 / v_radius_pixels));

    out_color = vec4(color, 1.0) * get_coverage(body_distance);

    // The boost charge is an outline that fills from the bottom.
    float charge_mask = step(-v_position.y / max(length(v_position), 1e-3), 2.0 * v_indicators.x - 1.0) * (1.0 - is_bot);
    out_color.rgb += accent * 0.55 * charge_mask * get_coverage(abs(body_distance - 2.3 / v_radius_pixels) - 0.45 / v_radius_pixels);

    vec4 head = sample_tile(heads, HEAD_WINDOW, v_position) * (1.0 - is_bot);
    float bubble_opacity = mix(0.25 + 0.35 * fullness, 1.0, max(is_bot, get_coverage(-body_distance - 1.2 / v_radius_pixels)));
    out_color = head + out_color * bubble_opacity * (1.0 - head.a);
    color = out_color.rgb;

    vec2 face_position = v_position - vec2(0.0, 0.11 - 0.11 * is_bot) - v_gaze * mix(vec2(0.1, 0.07), vec2(0.13, 0.14), is_bot);
    float visor_distance = get_box_distance(face_position, mix(vec2(0.68, 0.45), vec2(0.62, 0.3 + 0.07 * (chasing + fleeing)), is_bot), 0.36 - 0.28 * is_bot);
    color = mix(color, vec3(0.012, 0.03, 0.05), get_coverage(visor_distance));
    color += mix(vec3(0.12, 0.6, 0.7), accent * 0.25, is_bot) * get_coverage(abs(visor_distance + 0.03) - 0.012);

    face_position -= v_gaze * vec2(0.07, 0.04);
    // A neutral player shows its own features. Chasing, fleeing and blinking use the shared ones below.
    float is_neutral = (1.0 - is_bot) * step(max(chasing, fleeing), 0.5) * v_expression.z;
    vec4 features = sample_tile(faces, FACE_WINDOW, face_position);
    vec3 neutral_color = features.rgb + color * (1.0 - features.a);
    vec2 eye_position = vec2(abs(face_position.x) - 0.31 + 0.07 * is_bot, face_position.y + 0.04 + 0.06 * (chasing + fleeing) - 0.05 * is_bot);
    vec2 eye_half_size = vec2(0.105 + 0.04 * chasing + 0.055 * fleeing, 0.02 + 0.15 * v_expression.z);
    float eye_distance = get_box_distance(eye_position, eye_half_size, min(eye_half_size.x, eye_half_size.y) * (1.0 - 0.8 * is_bot));
    eye_distance = max(eye_distance, -eye_position.y - 0.55 * eye_position.x * chasing - 0.3 + 0.29 * chasing);  // slanted eyelids
    eye_distance = max(eye_distance, 0.075 * fleeing - 0.02 - length(eye_position - v_gaze * 0.04));  // contracted pupils
    vec2 mouth_position = face_position - vec2(0.0, 0.2 + 0.05 * fleeing - 0.05 * chasing);
    float mouth_distance = abs(length(mouth_position + vec2(0.0, 0.1)) - 0.15) - 0.02;
    mouth_distance = mix(max(mouth_distance, -mouth_position.y), max(length(mouth_position * vec2(0.8, 1.0)) - 0.19, -mouth_position.y), chasing);
    mouth_distance = mix(mouth_distance, length(mouth_position) - 0.075, fleeing) + is_bot;
    vec3 eye_color = mix(mix(vec3(0.5, 1.0, 1.0), vec3(0.95, 0.99, 1.0), is_bot), vec3(1.0, 0.42, 0.48), is_bot * chasing) * (1.0 - 0.15 * is_bot);
    color += accent * 0.3 * max(0.0, 1.0 - 7.0 * max(eye_distance, 0.0)) * get_coverage(visor_distance);
    color = mix(mix(color, eye_color, get_coverage(mouth_distance)), eye_color, get_coverage(eye_distance));
    out_color.rgb = mix(color, neutral_color, is_neutral);

    vec2 crown_position = vec2(abs(v_position.x), v_position.y + 0.95);
    float crown_height = 0.32 + 0.26 * abs(fract(crown_position.x / 0.42) * 2.0 - 1.0);
    float crown_coverage = v_indicators.y * get_coverage(max(max(crown_position.y, crown_position.x - 0.34 + 0.2 * crown_position.y), 0.7 * (-crown_position.y - crown_height)));
    out_color = mix(out_color, vec4(1.0, 0.72 - 0.4 * crown_position.y, 0.28 - 0.6 * crown_position.y, 1.0), crown_coverage) * v_opacity;
}
#endif
