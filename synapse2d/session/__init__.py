"""The game clock, update dispatch, the camera and the selection. No module here needs OpenGL."""
