// One segment of an axon, from ground_geometry.build_axon_quads.
in vec4 in_endpoints;  // on the ground
in vec4 in_normals;  // at both endpoints
in vec4 in_lengths;  // distance along the axon of both endpoints, the axon's length, its half width
in vec4 in_start_color;  // w: 1 for a highway
in vec4 in_end_color;  // w: seed

// Emits a vertex `half_width` from the centerline. `ribbon_position` is (along, across).
void emit_ribbon_vertex(float half_width, out vec2 point, out vec2 normal, out vec2 ribbon_position) {
    vec2 corner = get_corner(gl_VertexID);
    bool is_end = corner.x > 0.5;
    normal = is_end ? in_normals.zw : in_normals.xy;
    ribbon_position = vec2(is_end ? in_lengths.y : in_lengths.x, (2.0 * corner.y - 1.0) * half_width);
    point = (is_end ? in_endpoints.zw : in_endpoints.xy) + normal * ribbon_position.y;
    gl_Position = ground_to_clip(point);
}
