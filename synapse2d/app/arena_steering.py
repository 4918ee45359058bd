"""Converts the pointer and the held keys to the heading of the steered body."""

_KEY_DIRECTIONS = frozendict(steer_left=-1 + 0j, steer_right=1 + 0j, steer_up=-1j, steer_down=1j)
# In playfield pixels from the body's center. The body stops under the pointer, without oscillating.
_DEAD_ZONE_RADIUS = 6
_FULL_SPEED_DISTANCE = 36


class ArenaSteering:
    """A key takes control from the pointer, until the pointer moves with no key held."""

    def __init__(self) -> None:
        self._held_directions: dict[int, complex] = {}  # by key symbol
        self._pointer_position: complex | None = None

    def press_key(self, symbol: int, action: str | None) -> None:
        if action in _KEY_DIRECTIONS:
            self._held_directions[symbol] = _KEY_DIRECTIONS[action]
            self._pointer_position = None

    def release_key(self, symbol: int) -> None:
        self._held_directions.pop(symbol, None)

    def release_all(self) -> None:
        self._held_directions.clear()
        self._pointer_position = None

    def move_pointer(self, field_position: complex) -> None:
        if not self._held_directions:
            self._pointer_position = field_position

    def compute_heading(self, body_position: complex) -> complex:
        if self._pointer_position is None:
            return sum(set(self._held_directions.values()), 0j)
        offset = self._pointer_position - body_position
        return offset / _FULL_SPEED_DISTANCE if abs(offset) > _DEAD_ZONE_RADIUS else 0j
