"""The rules of play: hints, replies to the gaze, daily searches, moments and hats. It draws nothing."""
