"""The layers of the arena view. `renderer` sets their order."""
