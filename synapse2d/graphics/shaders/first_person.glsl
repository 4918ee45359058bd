// The floor and the sky of the first-person view.
#ifdef VERTEX
#include view.glsl
in vec4 in_corners;
out vec2 pixel;

void main() {
    pixel = (mix(in_corners.xy, in_corners.zw, get_corner(gl_VertexID)) - 0.5) * VIEWPORT_SIZE;
    gl_Position = pixels_to_clip(pixel);
}
#else
uniform sampler2D floor_texture;
uniform vec2 forward;  // the heading, as a unit vector
uniform float focal_length, horizon_y;  // in pixels
uniform float eye_height, view_distance;  // in units
uniform vec4 uv_transform;  // xy: UV at the eye; zw: UV per unit on the view plane
uniform vec3 horizon_color, zenith_color;
in vec2 pixel;
out vec4 out_color;

void main() {
    float below_horizon = horizon_y - pixel.y;
    vec2 local = vec2(focal_length, pixel.x) * eye_height / max(below_horizon, 0.01);
    vec2 offset = local.x * forward + local.y * vec2(forward.y, -forward.x);
    vec3 fog_color = mix(horizon_color, zenith_color, min(1.0, abs(below_horizon) / focal_length * 4.0));
    vec3 floor_color =
        texture(floor_texture, uv_transform.xy + offset * vec2(1.0, 0.5) * uv_transform.zw).rgb;
    out_color = vec4(mix(floor_color, fog_color, smoothstep(0.3, 0.95, length(local) / view_distance)), 1.0);
}
#endif
