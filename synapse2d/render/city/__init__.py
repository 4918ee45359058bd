"""The layers of the city view. `renderer` sets their order."""
