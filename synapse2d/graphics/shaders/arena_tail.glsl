// The tail of an arena body: an additive ribbon with a bright core.
#ifdef VERTEX
uniform vec4 view;
in vec3 in_position;  // x, y, and the signed distance from the center line
in vec3 in_color;
out vec3 v_color;
out vec2 v_lateral_offset;

void main() {
    gl_Position = vec4(in_position.xy * view.xy + view.zw, 0.0, 1.0);
    v_color = in_color;
    v_lateral_offset = vec2(in_position.z, abs(in_position.z));  // divided per fragment; dividing per vertex would distort the taper
}
#else
in vec3 v_color;
in vec2 v_lateral_offset;
out vec4 out_color;

void main() {
    float centrality = max(0.0, 1.0 - abs(v_lateral_offset.x) / v_lateral_offset.y);
    float core = centrality * centrality * centrality;
    out_color = vec4(v_color * (0.26 * min(1.0, 4.0 * centrality) + 0.8 * core * core), 0.0);
}
#endif
