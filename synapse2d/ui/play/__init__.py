"""The panels and actions of play: hints, answers to the gaze, the journal and the legend."""
