"""Photo mode: framing a view, and exporting it as a picture, a loop or a command."""
