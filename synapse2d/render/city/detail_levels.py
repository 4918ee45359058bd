"""The camera scales, in logical pixels per unit, at which each kind of detail is drawn."""

OVERVIEW_MAX_SCALE = 7.0  # below this, agents are point markers and furniture is part of the ground cache
WORKING_PILL_MIN_SCALE = 13.0
PILL_MIN_SCALE = 17.0
MOTE_MIN_SCALE = 14.0
SHADOW_MIN_SCALE = 16.0
ACCESSORY_MIN_SCALE = 16.0  # below this, an agent is a brightened body and head
GLYPH_BUBBLE_MIN_SCALE = 20.0
SPEECH_BUBBLE_MIN_SCALE = 56.0
