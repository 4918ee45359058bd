// The corner of a unit quad at `vertex_index`, in triangle strip order.
vec2 get_corner(int vertex_index) { return vec2(vertex_index & 1, vertex_index >> 1 & 1); }

// The signed distance to a box about the origin, whose corners have `radius`.
float get_box_distance(vec2 position, vec2 half_size, float radius) {
    vec2 corner_offset = abs(position) - half_size + radius;
    return length(max(corner_offset, 0.0)) + min(max(corner_offset.x, corner_offset.y), 0.0) - radius;
}
