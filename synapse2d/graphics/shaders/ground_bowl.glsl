// The glass bowl below a disc: a ribbed half ellipsoid with a stem, lit by a nucleus, in a halo of mist.
#include view.glsl
#include ground_common.glsl
// Lengths are in disc radii, on the view plane. The bounds must match ground_geometry.py.
const float DEPTH = 1.02, STEM_END = 1.36, HALO_RADIUS = 1.6;
const float SILHOUETTE_HEIGHT = sqrt(0.25 + 0.75 * DEPTH * DEPTH);
const float LIP_HEIGHT = 0.5;  // in units
#ifdef VERTEX
in vec4 in_disc, in_color;
out vec2 local;
flat out vec4 disc;  // color and radius
flat out float visibility;

void main() {
    local = HALO == 1 ? mix(vec2(-HALO_RADIUS, -1.8), vec2(HALO_RADIUS, 0.8), get_corner(gl_VertexID))
                      : mix(vec2(-1.05, -STEM_END - 0.05), vec2(1.05, 0.0), get_corner(gl_VertexID));
    gl_Position = pixels_to_clip(view_to_pixels(in_disc.xy * GROUND_TO_VIEW + local * in_disc.z));
    disc = vec4(saturate_color(in_color.rgb) * (0.4 + 0.6 * in_color.w), in_disc.z);
    visibility = get_fog_visibility(in_disc.xy);
}
#else
in vec2 local;
flat in vec4 disc;
flat in float visibility;
out vec4 out_color;

#if HALO
void main() {
    float falloff = smooth_falloff(length((local + vec2(0.0, 0.5)) / vec2(HALO_RADIUS, 1.3)), 1.0);
    out_color = vec4(mix(disc.rgb, AXON_EDGE_COLOR, 0.2) * 0.17 * falloff * visibility, 0.0);
}
#else
float get_smooth_min(float a, float b, float smoothing) {
    float overlap = max(smoothing - abs(a - b), 0.0);
    return min(a, b) - overlap * overlap / (4.0 * smoothing);
}

void main() {
    float pixel_size = 1.0 / (SCALE * disc.w);
    vec2 point = local / vec2(0.97, SILHOUETTE_HEIGHT);
    float radius = length(point);
    float stem_distance = length(vec2(local.x, min(local.y + STEM_END, 0.0)))
                          - 0.2 * pow(max(local.y + STEM_END, 1e-4), 1.5);
    float dist = get_smooth_min(radius - 1.0, stem_distance, 0.3);
    float coverage = fill_edge(dist, pixel_size);

    // The point on the unit sphere, in the bowl's axes: x, toward the viewer, and down.
    float facing = sqrt(max(1.0 - radius * radius, 0.0));
    float depth = clamp(-0.866 * point.y - 0.5 * facing, 0.0, 1.0);
    float longitude = atan(point.x, max(0.866 * facing - 0.5 * point.y, 1e-4));
    float rib_pitch = TAU / (2.0 * round(disc.w + 3.0));
    float rib_distance = get_grid_distance(longitude, rib_pitch);
    float pane = 2.0 * rib_distance / rib_pitch;  // 0 on a rib, and 1 between two ribs
    float detail = smoothstep(0.0, 0.3, facing * facing);
    float ribs = stroke_line(rib_distance * (0.3 + 0.7 * facing), 0.012, 1.2 * pixel_size) * detail;
    float arch_depth = 0.36 - 0.2 * sqrt(pane * (2.0 - pane));
    float arches = stroke_line(depth - arch_depth, 0.014, 2.2 * pixel_size) * detail;
    float window = fill_edge(arch_depth - depth, 2.2 * pixel_size) * detail;

    float nucleus = smooth_falloff(length((local + vec2(0.0, 0.93)) * vec2(0.8, 1.15)), 0.62);
    float fresnel = sharp_falloff(dist, 0.3);
    vec3 glass_color = mix(disc.rgb, vec3(0.25, 0.25, 0.9), 0.3 * (1.0 - nucleus));
    vec3 light = 0.5 * SKYLIGHT_COLOR
                 + glass_color
                       * (0.07 + 0.06 * window * (0.4 + pane) + nucleus * (0.16 + 0.26 * nucleus * nucleus)
                          + 0.13 * fresnel + 0.15 * max(ribs * (0.5 + nucleus), arches));
    light += (2.0 * SKYLIGHT_COLOR + 0.05) * smooth_falloff(longitude + 0.8, 0.2) * detail * depth * 2.0;
    light += mix(disc.rgb, AXON_EDGE_COLOR, 0.4) * 0.22 * stroke_line(dist + 0.004, 0.007, pixel_size);
    float opacity = (0.86 - 0.2 * window) * coverage;
    light *= coverage;

    // The opaque edge of the floor slab, which casts a shadow on the glass.
    vec2 lip_point = vec2(local.x, min(local.y + LIP_HEIGHT / disc.w, -1e-4)) / GROUND_TO_VIEW;
    float lip_distance = length(lip_point) - 1.0;
    float lip_pixel_size = get_pixel_size(normalize(lip_point)) / disc.w;
    float lip = fill_edge(lip_distance, lip_pixel_size);
    light *= 1.0 - 0.6 * smooth_falloff(max(lip_distance, 0.0), 0.3);
    vec3 lip_color = SKYLIGHT_COLOR + disc.rgb * (0.11 + 0.13 * smooth_falloff(local.x + 0.45, 0.7))
                     + disc.rgb * 0.2 * stroke_line(lip_distance + 0.006, 0.01, lip_pixel_size);
    out_color = mix(vec4(light, opacity), vec4(lip_color, 1.0), lip) * visibility;
}
#endif
#endif
