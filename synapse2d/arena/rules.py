"""The tuning values of a match. Distances are playfield pixels, and speeds are pixels per second."""

# Bots.
MIN_BOT_COUNT = 4
BOTS_PER_PLAYER = 3 / 8
BOT_SPEED_FACTOR = 0.88

# Size. The radius is proportional to the square root of the mass.
START_MASS = 20.0
MAX_MASS = 210.0
START_RADIUS = 24.0
MASS_DECAY_PER_SECOND = 0.015  # a fraction of the mass above START_MASS
RADIUS_CONVERGENCE_PER_SECOND = 8

# Movement.
BASE_SPEED = 150.0
SPEED_MASS_EXPONENT = -0.15
SPRINT_SPEED_FACTOR = 1.2  # while running or chasing
FORAGE_SPEED_FACTOR = 0.95
VELOCITY_CONVERGENCE_PER_SECOND = 6
STEERED_SPEED_FACTOR = 1.2
STEERED_CONVERGENCE_PER_SECOND = 13  # a person expects an immediate response
WALL_AVOIDANCE_DISTANCE = 110
# A chaser aims at the position of its prey after distance / PURSUIT_LEAD_SPEED seconds.
PURSUIT_LEAD_SPEED = 3 * BASE_SPEED
MAX_PURSUIT_LEAD_SECONDS = 0.5

# Boost.
BOOST_SPEED_FACTOR = 2.3
BOOST_SECONDS = 0.6
BOOST_COOLDOWN_SECONDS = 4.5

# Eating and scoring.
CATCH_MASS_RATIO = 1.25  # the minimum ratio of a catcher's mass to its victim's
CATCH_VICTIM_RADIUS_FRACTION = 0.2  # this much of the victim's radius extends the catcher's reach
CATCH_MASS_GAIN_FRACTION = 0.5
CATCH_POINTS = 5
MASS_PER_BONUS_POINT = 4  # of the victim's mass above START_MASS
FIRE_POINTS = 20
FOOD_PICKUP_MARGIN = 6

# Spawning.
RESPAWN_SECONDS = 2.0
SHIELD_SECONDS = 1.5
SPAWN_CANDIDATE_COUNT = 12
SPAWN_WALL_MARGIN = 90
SPAWN_MEDIAN_MASS_FRACTION = 0.55  # keeps a respawned body competitive late in a match

# Blooms. They are more frequent in the finale, the last seconds of a match.
FIRST_BLOOM_SECONDS = 3.0
BLOOM_INTERVAL_SECONDS = 9.0
FINALE_SECONDS = 10.0
FINALE_BLOOM_INTERVAL_SECONDS = 2.5
