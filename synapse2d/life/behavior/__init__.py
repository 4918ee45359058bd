"""Activity selection, routines, assignments, conversations and reactions."""
