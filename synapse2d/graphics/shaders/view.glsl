#include shapes.glsl
// The fields of graphics.view_uniform.ViewUniform.
uniform mat4 view;
#define VIEW_CENTER view[0].xy
#define SCALE view[0].z
#define TICK_ELAPSED_SECONDS view[0].w
#define VIEWPORT_SIZE view[1].xy
#define PIXEL_RATIO view[1].z
#define PIXEL_SNAP view[1].w
#define FOCUS_POSITION view[2].xy
#define FOCUS_STRENGTH view[2].z
#define VIGNETTE_STRENGTH view[2].w
#define RESERVED_EDGE view[3].xy
#define GLOW_INTENSITY view[3].z
#define GUARD_BAND view[3].w
#define TICK_SECONDS 0.1

// Interpolates between the positions at the start (xy) and the end (zw) of the tick.
vec2 interpolate_position(vec4 positions) {
    return mix(positions.xy, positions.zw, TICK_ELAPSED_SECONDS / TICK_SECONDS);
}

// Returns pixels from the center of the viewport.
vec2 view_to_pixels(vec2 point) { return (point - VIEW_CENTER) * SCALE; }

vec4 pixels_to_clip(vec2 pixel) { return vec4(pixel / (VIEWPORT_SIZE / 2.0 + GUARD_BAND), 0.0, 1.0); }

// The brightness left by the vignettes and the reserved edge. Evaluated per vertex, so it needs no extra
// pass.
float get_vignette(vec2 pixel) {
    vec2 normalized = 2.0 * pixel / VIEWPORT_SIZE;
    vec2 edge_weights = min(abs(normalized), 1.0);  // the axes are independent, for ground_composite.glsl
    float edge_dimming = 0.46 * VIGNETTE_STRENGTH * dot(edge_weights, edge_weights * edge_weights);
    float focus_distance =
        length(pixel - view_to_pixels(FOCUS_POSITION)) / min(VIEWPORT_SIZE.x, VIEWPORT_SIZE.y);
    float focus_dimming = FOCUS_STRENGTH * (0.55 + 0.08 * smoothstep(0.2, 0.9, focus_distance));
    float reserved_dimming = 0.8 * smoothstep(0.1, 0.6, dot(normalized, RESERVED_EDGE));
    return (1.0 - edge_dimming) * (1.0 - focus_dimming) * (1.0 - reserved_dimming);
}
