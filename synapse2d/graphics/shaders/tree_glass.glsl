// Where the central tree turns to glass. Include view.glsl first.
uniform vec4 glass_circles[GLASS_CIRCLE_COUNT];  // the center and the radius on the view plane; strength

// 1 from street scale, where the player looks at the rooms behind the tree. Must match tree_layer.py.
float get_close_weight() { return smoothstep(18.0, 23.0, SCALE / PIXEL_RATIO); }

float get_circle_glassiness(vec2 point) {
    float glassiness = 0.0;
    for (int index = 0; index < GLASS_CIRCLE_COUNT; index++) {
        vec4 circle = glass_circles[index];
        float falloff = 1.0 - smoothstep(0.55, 1.0, distance(point, circle.xy) / (circle.z + 1e-3));
        glassiness = max(glassiness, circle.w * falloff);
    }
    return glassiness;
}
