"""The command line, the window and its screens."""
