// One piece of an agent or a prop. The vertex stage interpolates its position and selects its animation
// frame.
#ifdef VERTEX
#include view.glsl
uniform sampler2D region_table, uv_table;
uniform float highlight_gain;
#if SKELETAL
uniform float detail;
const vec2 RIM_LIGHT_OFFSET = vec2(0.009, 0.007);  // outward and upward, in units
#else
uniform isampler2D piece_table;
#endif
uniform vec3 feature_shade_color;
const float UNTINTED_MODE = 0.0, SILHOUETTE_MODE = 2.0;
in vec4 in_positions;  // at the start and the end of the tick
in vec4 in_strip;  // first piece, frame count (negative if not looping), pieces per frame, signed detail
in vec4 in_animation;  // phase, rate, opacity, size
in vec4 in_primary_color;  // w: color mode
in vec4 in_accent_color;  // w: occluder fade or, if SKELETAL, the weight of the vignette
in vec4 in_shell_color;  // w: variant code
noperspective out vec2 uv;
// The output color for each channel of the atlas. red_color.a is the gain of the highlight.
flat out vec4 red_color, green_color, blue_color, alpha_color;

#define fetch_entry(table, index) texelFetch(table, ivec2((index) & 2047, (index) >> 11), 0)

// The same as rig.layers.decode_variants. Each constant holds four bits per layer.
int decode_variant(int layer) {
    int shift = VARIANT_SHIFTS >> 4 * layer & 15, width = VARIANT_WIDTHS >> 4 * layer & 15;
    return int(in_shell_color.w) >> shift & (1 << width) - 1;
}

void main() {
#if SKELETAL
    vec4 matrix = in_strip;
    vec2 origin = in_positions.xy;
    int region = int(in_animation.x), layer = int(in_animation.y);
#else
    float phase = in_animation.x + in_animation.y * TICK_ELAPSED_SECONDS;
    float frame_count = in_strip.y;
    float frame = frame_count > 0.0 ? min(floor(fract(phase) * frame_count), frame_count - 1.0)
                                    : round(clamp(phase, 0.0, 1.0) * (-frame_count - 1.0));
    vec2 size = vec2(sign(in_strip.w), 1.0) * in_animation.w / PIECE_STEPS_PER_UNIT;
    float detail = abs(in_strip.w);
    int piece = 2 * int(in_strip.x + frame * in_strip.z);
    vec4 matrix = vec4(fetch_entry(piece_table, piece)) * size.xxyy;
    ivec4 placement = fetch_entry(piece_table, piece + 1);
    vec2 origin = interpolate_position(in_positions) + vec2(placement.xy) * size;
    int region = placement.z, layer = placement.w;
#endif
    region += decode_variant(layer);
    vec2 corner = get_corner(gl_VertexID);
    vec4 axes = fetch_entry(region_table, 2 * region);  // the origin and the u axis
    vec4 image = fetch_entry(region_table, 2 * region + 1);  // the v axis, the image's index and its detail
    vec2 point = axes.xy + corner.x * axes.zw + corner.y * image.xy;
    int level = clamp(int(image.w - detail) / DETAIL_STEPS_PER_LEVEL, 0, LEVEL_COUNT - 1);
    vec4 uv_rect = fetch_entry(uv_table, int(image.z) * LEVEL_COUNT + level);
    uv = uv_rect.xy + corner * uv_rect.zw;
    vec2 position = origin + vec2(dot(matrix.xy, point), dot(matrix.zw, point));
    bool is_silhouette = in_primary_color.w == SILHOUETTE_MODE;
#if SKELETAL
    float side = sign(dot(matrix.xy, (corner.x - 0.5) * axes.zw + (corner.y - 0.5) * image.xy));
    if (is_silhouette) position += RIM_LIGHT_OFFSET * vec2(side, 1.0);
#endif
    gl_Position = pixels_to_clip(view_to_pixels(position));

    float vignette = get_vignette(view_to_pixels(origin));
#if SKELETAL
    float opacity = in_animation.z;
    vec4 light = vec4(vec3(opacity * mix(1.0, vignette, in_accent_color.w)), 0.0);
#else
    float opacity = in_animation.z * (1.0 - FOCUS_STRENGTH * in_accent_color.w);
    vec4 light = vec4(vec3(opacity * vignette), 0.0);
#endif
    bool is_untinted = in_primary_color.w == UNTINTED_MODE;
    vec4 channel = is_silhouette ? vec4(0.0) : light;
    vec4 shade_color =
        layer >= FIRST_FEATURE_LAYER ? vec4(feature_shade_color, 0.0) : vec4(in_shell_color.rgb, highlight_gain);
    red_color = channel.r * (is_untinted ? vec4(1.0, 0.0, 0.0, 0.0) : shade_color);
    green_color = channel * vec4(is_untinted ? vec3(0.0, 1.0, 0.0) : in_primary_color.rgb, 0.0);
    blue_color = channel * vec4(is_untinted ? vec3(0.0, 0.0, 1.0) : in_accent_color.rgb, 0.0);
    alpha_color = vec4(is_silhouette ? in_primary_color.rgb * opacity : vec3(0.0), opacity);
}
#else
uniform sampler2D atlas;
uniform float highlight_threshold;
noperspective in vec2 uv;
flat in vec4 red_color, green_color, blue_color, alpha_color;
out vec4 out_color;

void main() {
    vec4 texel = texture(atlas, uv);
    float highlight = max(texel.r - highlight_threshold * texel.a, 0.0) * red_color.a;
    vec3 color = texel.r * red_color.rgb + texel.g * green_color.rgb + texel.b * blue_color.rgb;
    out_color = vec4(color + highlight, 0.0) + texel.a * alpha_color;
}
#endif
