// Floor decals: light pools, contact shadows, slot markers and synapses.
#include view.glsl
#include ground_common.glsl
const int LIGHT_POOL = 0, SHADOW = 1, CONVERSATION_CIRCLE = 2, HALO = 3, MAT = 4, LANDING = 5, SYNAPSE = 6;
const float SPREAD = 0.45;  // how far a shadow or a glow extends past the decal's size
#ifdef VERTEX
in vec4 in_pose;  // position and direction
in vec4 in_shape;  // half length, half width, kind, and a light pool's intensity or a shadow's roundness
in vec4 in_color;
out vec2 local;
flat out vec4 decal;
flat out vec3 base_color;
flat out vec2 direction;

void main() {
    local = (2.0 * get_corner(gl_VertexID) - 1.0) * (in_shape.xy + (in_shape.z < 0.5 ? 0.0 : SPREAD));
    direction = in_pose.zw;
    gl_Position =
        ground_to_clip(in_pose.xy + direction * local.x + vec2(-direction.y, direction.x) * local.y);
    decal = in_shape;
    base_color = (int(in_shape.z) == LIGHT_POOL ? saturate_color(in_color.rgb) : in_color.rgb)
                 * get_fog_visibility(in_pose.xy);
}
#else
in vec2 local;
flat in vec4 decal;
flat in vec3 base_color;
flat in vec2 direction;
out vec4 out_color;

void main() {
    int kind = int(decal.z + 0.5);
    vec2 normal = vec2(-direction.y, direction.x);
    float center_distance = length(local) + 1e-5;
    float dist = center_distance - decal.x;
    float light = 0.0;
    float shadow = 0.0;
    float pixel_size = get_pixel_size((direction * local.x + normal * local.y) / center_distance) + 1e-6;
    if (kind == LIGHT_POOL) {
        float falloff = smooth_falloff(center_distance, decal.x);
        light = decal.w * falloff * (0.4 + 0.6 * falloff);
    } else if (kind == SHADOW) {
        shadow = 0.62 * smoothstep(-0.3, 0.3, -get_box_distance(local, decal.xy, mix(0.15, decal.x, decal.w)))
                 * (1.0 - 0.7 * get_overview_weight());
    } else if (kind == CONVERSATION_CIRCLE) {
        shadow = 0.16 * fill_edge(dist - 0.3, pixel_size);
        light = 0.36 * stroke_line(dist - 0.3, 0.045, pixel_size)
                + 0.16 * sharp_falloff(dist - 0.3, 0.8) * fill_edge(dist - 0.3, pixel_size);
        float dots = length(vec2(get_grid_distance(local.x, 0.26), local.y));  // an ellipsis
        light += 0.4 * fill_edge(dots - 0.075, pixel_size) * step(abs(local.x), 0.39)
                 + 0.07 * smooth_falloff(center_distance, 0.9);
    } else if (kind == MAT) {
        float edge = get_box_distance(local, decal.xy * vec2(1.0, 0.72), 0.3);
        shadow = 0.7 * fill_edge(edge, pixel_size);
        light = 0.4 * stroke_line(edge, 0.04, pixel_size)
                + (0.13 + 0.1 * sharp_falloff(edge, 0.4)) * fill_edge(edge, pixel_size);
    } else if (kind == SYNAPSE) {
        float stem = step(local.x, -0.3) * smoothstep(-decal.x - 0.2, -decal.x, local.x);
        light = stem
                * (0.75 * stroke_line(local.y, 0.05 - 0.06 * local.x, get_pixel_size(normal))
                   + 0.14 * sharp_falloff(local.y, 0.4));
        light += 0.6 * stroke_line(center_distance - 0.3, 0.04, pixel_size)
                 + 0.7 * fill_edge(center_distance - 0.13, pixel_size)
                 + 0.3 * sharp_falloff(center_distance, 1.1);
        light *= 0.45 - 0.3 * get_overview_weight();
    } else {
        float notches = fill_edge(min(abs(local.x), abs(local.y)) - 0.1, pixel_size);
        shadow = 0.5 * fill_edge(dist, pixel_size);
        light = 0.5 * stroke_line(dist, 0.045, pixel_size) * (1.0 - notches)
                + 0.1 * smooth_falloff(center_distance, decal.x + SPREAD);
        light += kind == LANDING ? 0.4 * stroke_line(center_distance - 0.25, 0.045, pixel_size) : 0.0;
    }
    out_color = vec4(base_color * light, shadow);
}
#endif
