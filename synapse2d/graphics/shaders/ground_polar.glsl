// A quad over one disc, and polar coordinates for its fragments.
const float PROMENADE_WIDTH = 2.2;
#ifdef VERTEX
in vec4 in_disc;  // x, y, radius, seed
in vec4 in_color;  // w: brightness
out vec2 local;
flat out vec4 disc;
flat out vec4 disc_color;

void emit_disc_vertex(float margin) {
    local = (2.0 * get_corner(gl_VertexID) - 1.0) * (in_disc.z + margin);
    gl_Position = ground_to_clip(in_disc.xy + local);
    disc = in_disc;
    disc_color = in_color;
}
#else
in vec2 local;
flat in vec4 disc;
flat in vec4 disc_color;
out vec4 out_color;

struct FloorPoint {
    vec2 position;
    float radius, angle;
    float radial_pixel_size, tangential_pixel_size;  // the ground distance that one pixel spans
    float pattern_radius;  // inside the promenade
    float seed;
    vec3 base_color;
    float brightness;  // below 1 in an idle forge
};

FloorPoint get_floor_point() {
    float radius = length(local) + 1e-5;
    float radial_pixel_size = get_pixel_size(local / radius) + 1e-6;
    float tangential_pixel_size = get_pixel_size(local.yx / radius) + 1e-6;
    return FloorPoint(local, radius, atan(local.y, local.x + 1e-6), radial_pixel_size, tangential_pixel_size,
                      disc.z - PROMENADE_WIDTH, disc.w, disc_color.rgb, disc_color.a);
}

float stroke_circle(FloorPoint point, float radius, float width) {
    return stroke_line(point.radius - radius, width, point.radial_pixel_size);
}
float fill_annulus(FloorPoint point, float inner_radius, float outer_radius) {
    return stroke_line(point.radius - 0.5 * (inner_radius + outer_radius), outer_radius - inner_radius,
                       point.radial_pixel_size);
}
float stroke_spokes(FloorPoint point, float count, float phase, float width) {
    return stroke_line(get_grid_distance(point.angle + phase * TAU / count, TAU / count) * point.radius,
                       width, point.tangential_pixel_size);
}
#endif
