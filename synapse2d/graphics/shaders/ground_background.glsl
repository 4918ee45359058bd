// The background of one theme, plus `haze`, scaled by `weight`.
#include view.glsl
#include ground_common.glsl
#ifdef VERTEX
in vec4 in_corners;  // as fractions of the viewport
out vec2 point;  // on the view plane

void main() {
    vec2 pixel = (mix(in_corners.xy, in_corners.zw, get_corner(gl_VertexID)) - 0.5) * VIEWPORT_SIZE;
    gl_Position = pixels_to_clip(pixel);
    point = VIEW_CENTER + pixel / SCALE;
}
#else
uniform sampler2D pattern_texture;  // red: a blurred network; green and blue: independent fractal noise
uniform float weight;
uniform vec3 haze;
in vec2 point;
out vec4 out_color;

vec3 sample_pattern(vec2 uv) { return textureLod(pattern_texture, uv, 0.0).rgb; }

// At most one star in each cell of `pitch` units.
float shade_stars(float pitch) {
    float noise_value = hash_cell(point / pitch);
    vec2 offset = (fract(point / pitch) - 0.2 - 0.6 * fract(noise_value * vec2(53.0, 97.0))) * pitch;
    float radius = max(0.006 * pitch, 1.1 / SCALE);
    float brightness = fract(noise_value * 17.0);
    return smooth_falloff(length(offset), radius) * brightness * brightness * min(1.0, 0.03 * pitch / radius)
           * step(radius, 0.2 * pitch);
}

// 0 below the city, and 1 beyond its edge.
float get_outside_weight() {
    return smoothstep(0.8, 1.4, length(point / GROUND_TO_VIEW) / float(MAP_RADIUS));
}

#if !defined(NIGHT)
vec3 shade_sky(vec2 point, float pixel_size);

// In the overview, a larger copy of the sky replaces the near one, whose shapes would be noise there.
vec3 shade_sky_at_zoom() {
    const float DISTANT_SIZE = 3.0;
    float distant_weight = smoothstep(0.5, 0.7, get_overview_weight());
    vec3 color = vec3(0.0);
    if (distant_weight < 1.0) color += (1.0 - distant_weight) * shade_sky(point, 1.0 / SCALE);
    if (distant_weight > 0.0)
        color += distant_weight * shade_sky(point / DISTANT_SIZE, 1.0 / (SCALE * DISTANT_SIZE));
    return color;
}
#endif

#if defined(NIGHT)
// A nebula, crossed by a distant network.
vec3 shade_background() {
    float overview_weight = get_overview_weight();
    vec3 near = sample_pattern(mat2(0.9, 0.43, -0.6, 1.26) * point / 110.0);
    vec3 far = sample_pattern(mat2(0.6, -0.8, 1.12, 0.84) * point / 430.0 + 0.37);
    float cloud = smoothstep(0.25, 0.85, mix(near.g, far.g, 0.3 + 0.5 * overview_weight));
    vec3 tint =
        mix(vec3(0.08, 0.4, 0.85), vec3(0.45, 0.2, 0.95), smoothstep(0.3, 0.7, 0.5 * (far.b + near.b)));
    float network = (0.075 - 0.06 * overview_weight) * near.r + 0.035 * overview_weight * far.r;
    return vec3(0.018, 0.026, 0.066) + tint * ((0.15 + 0.22 * overview_weight * get_outside_weight()) * cloud
        * cloud + network * (0.4 + cloud))
           + vec3(0.5, 0.6, 0.9) * (0.6 * shade_stars(3.7) + shade_stars(13.0));
}

#elif defined(DAWN)
// Overlapping banks of cloud, each lit along its upper edge.
const float BANK_SPACING = 9.0, CLOUD_SIZE = 1.5;
const vec3 SHADOW_COLOR = vec3(0.065, 0.075, 0.23);

float get_billow(float x) {
    float offset = 2.0 * fract(x) - 1.0;
    return sqrt(1.0 - 0.86 * offset * offset);
}

vec3 shade_sky(vec2 point, float pixel_size) {
    point /= CLOUD_SIZE;
    vec3 noise = sample_pattern(point / vec2(150.0, 70.0));
    vec2 wisps = sample_pattern(point / vec2(41.0, 17.0)).gb - 0.5;
    float warmth = smoothstep(0.25, 0.75, sample_pattern(point / vec2(700.0, 420.0) + 0.2).b);
    vec3 lit_color = mix(vec3(0.22, 0.15, 0.36), vec3(0.42, 0.19, 0.32), warmth);
    vec3 color = SHADOW_COLOR;
    for (int index = 1; index >= -1; index--) {
        float bank = floor(point.y / BANK_SPACING) + float(index);
        float x = point.x + 400.0 * hash_cell(vec2(bank, 3.0));
        x += 2.2 * sin(0.19 * x);
        float top = bank * BANK_SPACING + 1.0 + 3.3 * sin(0.085 * x) + 1.5 * sin(0.037 * x + bank)
                    + max(3.8 * get_billow(x / 11.0), 1.5 + 1.7 * get_billow(x / 4.7));
        float depth = top - point.y + 1.6 * wisps.x;
        float light = smooth_falloff(max(depth, 0.0) + 2.0 + 5.0 * (noise.g - 0.5) + 3.0 * wisps.y, 12.5);
        vec3 bank_color =
            mix(SHADOW_COLOR, lit_color, light) + vec3(0.24, 0.16, 0.03) * sharp_falloff(depth, 4.5);
        color = mix(color, bank_color, smoothstep(0.0, 0.25 + 1.3 * noise.b + pixel_size, depth));
    }
    return color;
}

vec3 shade_background() {
    vec3 color = shade_sky_at_zoom();
    // From afar, the city shades the clouds below it, and the sun lights those beyond it.
    float outside_weight = get_outside_weight();
    color = mix(color, 1.15 * SHADOW_COLOR, 0.68 * get_overview_weight() * (1.0 - outside_weight));
    return color * (1.0 + vec3(0.75, 0.7, 0.35) * outside_weight * smoothstep(-110.0, 110.0, point.y));
}

#elif defined(AURORA)
// Folded curtains of light with vertical rays, in front of stars.
const float CURTAIN_SPACING = 22.0;

vec3 shade_sky(vec2 point, float pixel_size) {
    vec3 color = vec3(0.0);
    float slanted_y = point.y - 0.22 * point.x;
    for (int index = 0; index < 2; index++) {
        float curtain = floor((slanted_y + 10.0) / CURTAIN_SPACING) - float(index);
        float x = point.x + 900.0 * hash_cell(vec2(curtain, 7.0));
        float height = slanted_y - curtain * CURTAIN_SPACING - 6.0 * sin(0.045 * x)
                       - 2.4 * sin(0.15 * x + 1.6 * sin(0.07 * x));
        vec3 rays = sample_pattern(vec2(x / 34.0, 0.31 * curtain + height / 900.0));
        float strength = 1.0 + 0.3 * sin(0.024 * x + 2.0 * curtain);
        float rise = max(height, 0.0) / (8.0 + 20.0 * rays.g);
        float intensity = smoothstep(-1.4, 0.9, height) * sharp_falloff(0.8 * rise, 1.0)
            * (0.1 + 1.5 * rays.b * rays.b + 0.35 * rays.g);
        vec3 hue = mix(vec3(0.05, 0.42, 0.26), vec3(0.04, 0.3, 0.5), smoothstep(0.05, 0.4, rise));
        hue = mix(hue, vec3(0.75, 0.2, 1.1), smoothstep(0.3, 0.85, rise));
        color += strength * (hue * intensity + vec3(0.0, 0.04, 0.04) * smooth_falloff(height - 1.0, 2.5))
                 * (1.0 - smoothstep(17.0, 25.0, height));
    }
    return color;
}

vec3 shade_background() {
    float brightness = mix(0.88 - 0.5 * sqrt(max(get_overview_weight(), 0.0)), 1.0, get_outside_weight());
    return vec3(0.012, 0.036, 0.07) + brightness * shade_sky_at_zoom()
           + vec3(0.7, 0.85, 1.0) * (shade_stars(2.9) + shade_stars(11.0));
}
#endif

void main() {
    out_color = weight * vec4(shade_background() + haze + get_dither_noise(point / GROUND_TO_VIEW), 1.0);
}
#endif
