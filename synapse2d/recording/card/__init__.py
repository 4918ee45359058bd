"""Share cards. They are drawn on the CPU, so they need no OpenGL and can be saved on any thread."""
