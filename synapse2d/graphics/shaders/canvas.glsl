// One quad for each item of a Canvas, in pixels from the top left. The output is premultiplied.
#include shapes.glsl
const float RECT = 0.0, LINE = 1.0, ARC = 2.0, GLYPH = 3.0, IMAGE = 4.0;

#ifdef VERTEX
uniform vec2 target_size;
in vec4 in_corners;  // two opposite corners, or a line's endpoints
in vec4 in_shape;  // an atlas region in texels, or an arc's middle angle and half sweep
in vec4 in_style;  // radius, thickness, glow radius, kind
in vec4 in_fill_color, in_border_color, in_clip_rect;
out vec4 v_coordinates;  // xy: offset from the shape's center; zw: atlas texel
flat out vec4 v_extent, v_style, v_fill_color, v_border_color;

void main() {
    float kind = in_style.w;
    float margin = kind >= GLYPH ? 0.0 : kind == RECT ? in_style.z + 1.0 : in_style.y / 2.0 + 1.0;
    vec2 corner = get_corner(gl_VertexID);
    vec2 position =
        mix(min(in_corners.xy, in_corners.zw) - margin, max(in_corners.xy, in_corners.zw) + margin, corner);
    position = clamp(position, in_clip_rect.xy, in_clip_rect.xy + max(in_clip_rect.zw, 0.0));
    gl_Position = vec4((position / target_size * 2.0 - 1.0) * vec2(1.0, -1.0), 0.0, 1.0);
    vec2 texel =
        mix(in_shape.xy, in_shape.zw, (position - in_corners.xy) / max(in_corners.zw - in_corners.xy, 1e-3));
    v_coordinates = vec4(position - (in_corners.xy + in_corners.zw) / 2.0, texel);
    v_extent = vec4((in_corners.zw - in_corners.xy) / 2.0, sin(in_shape.y), cos(in_shape.y));
    if (kind == ARC)
        v_coordinates.xy =
            mat2(cos(in_shape.x), sin(in_shape.x), sin(in_shape.x), -cos(in_shape.x)) * v_coordinates.xy;
    v_style = in_style;
    v_fill_color = vec4(in_fill_color.rgb, 1.0) * in_fill_color.a;
    v_border_color = vec4(in_border_color.rgb, 1.0) * in_border_color.a;
}
#else
uniform sampler2D atlas;
in vec4 v_coordinates;
flat in vec4 v_extent, v_style, v_fill_color, v_border_color;
out vec4 out_color;

void main() {
    float radius = v_style.x;
    float thickness = v_style.y;
    float glow_radius = v_style.z;
    float kind = v_style.w;
    vec2 position = v_coordinates.xy;
    vec2 half_size = v_extent.xy;
    float dist = get_box_distance(position, half_size, radius);
    if (kind == LINE) {
        dist = length(
            position
            - half_size * clamp(dot(position, half_size) / max(dot(half_size, half_size), 1e-6), -1.0, 1.0));
    } else if (kind == ARC) {
        position.x = abs(position.x);
        dist = v_extent.w * position.x > v_extent.z * position.y ? length(position - v_extent.zw * radius)
                                                                 : abs(length(position) - radius);
    }
    if (kind == LINE || kind == ARC) dist -= thickness / 2.0;
    float coverage = clamp(0.5 - dist, 0.0, 1.0);
    out_color = v_fill_color;
    if (kind >= GLYPH) {
        vec4 atlas_color = textureLod(atlas, v_coordinates.zw / vec2(textureSize(atlas, 0)), 0.0);
        // Light text on a dark background looks thin without gamma-correct blending, so boost its coverage.
        if (kind == GLYPH) coverage = atlas_color.a * (1.35 - 0.35 * atlas_color.a);
        else out_color *= atlas_color;
    } else if (glow_radius > 0.0) {
        coverage = clamp(1.0 - dist / glow_radius, 0.0, 1.0);
        coverage *= coverage * coverage;
    } else if (kind == RECT && thickness > 0.0) {
        vec4 border = v_border_color * clamp(dist + thickness + 0.5, 0.0, 1.0);
        out_color = border + out_color * (1.0 - border.a);
    }
    out_color *= coverage;
}
#endif
