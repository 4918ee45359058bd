// PASS 0 extracts bright pixels, 1 blurs, and 2 adds the bloom to the source.
#include view.glsl
#ifdef VERTEX
in vec4 in_corners;
out vec2 uv;

void main() {
    uv = mix(in_corners.xy, in_corners.zw, get_corner(gl_VertexID));
    gl_Position = pixels_to_clip((uv - 0.5) * VIEWPORT_SIZE);
}
#else
uniform sampler2D source_texture, bloom_texture;
in vec2 uv;
out vec4 out_color;

void main() {
#if PASS == 2
    // A bright pixel gains little, so that a light shell keeps its shading and its hue.
    vec3 source = texture(source_texture, uv).rgb;
    float headroom = min(1.0, 1.4 * (1.0 - max(source.r, max(source.g, source.b))));
    float gain = 0.3 * GLOW_INTENSITY * GLOW_INTENSITY * (1.0 - 0.5 * FOCUS_STRENGTH) * headroom;
    out_color = vec4(source + gain * texture(bloom_texture, uv).rgb, 1.0);
#else
    vec2 texel = 1.0 / vec2(textureSize(source_texture, 0));
    vec3 sum = vec3(0.0);
    for (int tap = 0; tap < 4; tap++) {
        vec3 sample_color = texture(source_texture, uv + (2.0 * get_corner(tap) - 1.0) * texel).rgb;
        sum += PASS == 0
                   ? sample_color
                         * smoothstep(0.55, 1.0, max(sample_color.r, max(sample_color.g, sample_color.b)))
                   : sample_color;
    }
    out_color = vec4(sum / 4.0, 0.0);
#endif
}
#endif
