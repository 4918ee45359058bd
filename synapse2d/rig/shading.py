"""How the shade channel of the figure's sheets becomes a color, for sprite.glsl and for portraits."""

SHELL_GAIN = 1.58  # the reciprocal of the shade of a lit shell
# Shade above the threshold adds white, so that highlights, gloves and shoes are paler than the shell.
HIGHLIGHT_THRESHOLD = 0.42
HIGHLIGHT_GAIN = 0.6
FEATURE_SHADE_COLOR = (0.56, 0.66, 0.88)  # replaces the shell color in the eyes and the mouth
