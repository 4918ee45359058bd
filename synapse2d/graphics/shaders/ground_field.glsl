// Accumulates a metaball field that is 1 at the edge of an isolated axon or neuron, and decays outside it.
// Channels: the field; the field at SIDE_OFFSET, for the membrane's side; the weighted red and green
// fractions.
#include view.glsl
#include ground_common.glsl
const float SIDE_OFFSET = 0.5;
#ifdef VERTEX
out vec4 offset;  // from the shape's center; zw includes SIDE_OFFSET
flat out vec3 shape;  // half width, red fraction, green fraction
#if AXON
#include ground_ribbon.glsl

void main() {
    vec2 point, normal, ribbon_position;
    emit_ribbon_vertex(in_lengths.w + float(AXON_FIELD_RADIUS) + SIDE_OFFSET, point, normal, ribbon_position);
    offset = vec4(ribbon_position.y, 0.0, ribbon_position.y + normal.y * SIDE_OFFSET, 0.0);
    vec3 base_color = AXON_EDGE_COLOR;
    shape = vec3(in_lengths.w, base_color.rg / dot(base_color, vec3(1.0)));
}
#else
in vec4 in_disc, in_color;

void main() {
    vec2 local = (2.0 * get_corner(gl_VertexID) - 1.0) * (in_disc.z + float(SOMA_FIELD_RADIUS) + SIDE_OFFSET);
    gl_Position = ground_to_clip(in_disc.xy + local);
    offset = vec4(local, local.x, local.y + SIDE_OFFSET);
    shape = vec3(in_disc.z, in_color.rg / dot(in_color.rgb, vec3(1.0)));
}
#endif
#else
in vec4 offset;
flat in vec3 shape;
out vec4 out_color;

void main() {
#if AXON
    vec2 remainder = max(1.0 - (abs(offset.xz) - shape.x) / float(AXON_FIELD_RADIUS), 0.0);
#else
    vec2 remainder =
        max(1.0 - (vec2(length(offset.xy), length(offset.zw)) - shape.x) / float(SOMA_FIELD_RADIUS), 0.0);
#endif
    vec2 field = remainder * remainder;
    out_color = vec4(field, field.x * shape.yz);
}
#endif
