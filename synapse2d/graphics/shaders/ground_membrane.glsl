// Draws the contour of the accumulated field as one membrane, with its glow and a band for each network
// layer.
#include view.glsl
#include ground_common.glsl
#ifdef VERTEX
in vec4 in_rect;  // left, bottom, width and height of a cell of the viewport, in pixels
out vec2 texel, point;

void main() {
    texel = get_corner(gl_VertexID) * in_rect.zw;
    vec2 position = in_rect.xy + texel - 0.5 * VIEWPORT_SIZE;
    gl_Position = pixels_to_clip(position);
    point = (VIEW_CENTER + position / SCALE) / GROUND_TO_VIEW;
}
#else
uniform sampler2D field_texture;
uniform float innermost_layer_radius, layer_spacing, layer_count;
in vec2 texel, point;
out vec4 out_color;

void main() {
    vec4 field = texelFetch(field_texture, ivec2(texel), 0);
    vec2 color_fractions = field.zw / max(field.x, 1e-4);
    vec3 base_color = vec3(color_fractions, 1.0 - color_fractions.x - color_fractions.y);
    base_color /= max(base_color.r, max(base_color.g, base_color.b));
    vec2 dist = float(AXON_FIELD_RADIUS) * (1.0 - sqrt(field.xy));
    // The difference between the two distances gives the edge's orientation, and so the pixel size across it.
    float facing = clamp(2.0 * (dist.x - dist.y), -1.0, 1.0);
    float pixel_size = sqrt(1.0 + 3.0 * facing * facing) / SCALE;
    float overview_weight = get_overview_weight();

    float top = fill_edge(dist.x, pixel_size);
    float side = fill_edge(dist.y, pixel_size) * (1.0 - top);
    vec3 surface_color =
        AXON_SURFACE_COLOR + saturate_color(base_color) * (0.025 + 0.13 * sharp_falloff(dist.x, 0.9));
    vec3 light =
        surface_color * top + side * 0.5 * AXON_SURFACE_COLOR
        + saturate_color(base_color) * (side * 0.04
            + (1.0 - top) * 0.08 * stroke_line(dist.y, 0.04, pixel_size));
    // A color that differs from the axon color indicates a nearby room, which glows in the overview.
    float room_weight = min(1.0, 2.5 * distance(base_color.rg, AXON_EDGE_COLOR.rg));
    light += saturate_color(base_color) * sharp_falloff(dist.x, float(AXON_FIELD_RADIUS)) * (1.0 - top - side)
             * (0.03 + overview_weight * 0.16 * room_weight);
    light += (1.0 - 0.6 * overview_weight) * mix(base_color, vec3(1.0), 0.15)
        * stroke_line(dist.x + 0.02, 0.045, pixel_size)
             * (0.44 + 0.12 * facing);

    float layer = (length(point) - innermost_layer_radius) / layer_spacing;
    float band = (0.6 * smooth_falloff(get_grid_distance(layer, 1.0), 0.3)
                  + 1.2 * sharp_falloff(get_grid_distance(layer, 1.0), 0.3))
                 * step(abs(2.0 * layer + 1.0 - layer_count), layer_count);
    float layer_fraction = layer / max(layer_count, 1.0);  // a map of one room has no layers
    light += mix(vec3(0.2, 0.08, 0.36), 0.22 * saturate_color(AXON_EDGE_COLOR), layer_fraction) * band
             * overview_weight * 0.72 * (1.0 - 0.5 * top);
    float ring_distance = get_grid_distance(layer, 1.0) * layer_spacing;
    light += saturate_color(AXON_EDGE_COLOR) * 0.3 * overview_weight * overview_weight * step(0.001, band)
             * smooth_falloff(ring_distance, 2.6);
    light *= get_fog_visibility(point);
    out_color = vec4(light + get_dither_noise(point) * step(0.002, light.b), 0.96 * (top + side));
}
#endif
