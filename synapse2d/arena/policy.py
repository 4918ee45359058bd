"""The Decider protocol, the mapping from three probabilities to one action, and the greedy policy."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple, Protocol

from synapse2d.arena.observation import CONTACT_GAP, DANGER_RADIUS, LUNGE_GAP, SHORT_CHASE_DISTANCE, Scene

type Question = Literal["run", "chase", "boost"]
type Action = Literal["eat", "chase", "run"]
type DecisionSource = Literal["code", "service"]
type Probabilities = Mapping[Question, float]  # an unanswered question is absent, and counts as "no"

DECISION_INTERVAL_SECONDS = 0.5
THRESHOLDS: Probabilities = frozendict({"run": 0.7, "chase": 0.6, "boost": 0.7})

_GREEDY_CHASE_DISTANCE = SHORT_CHASE_DISTANCE * 0.8
_RISK_RADIUS_FACTOR = 0.75  # scales DANGER_RADIUS while the prey is nearer than the threat
_FALLOFF_EXPONENT = 3


class Decision(NamedTuple):
    scene: Scene
    probabilities: Probabilities
    action: Action
    boost: bool
    source: DecisionSource


class PlayerLife(NamedTuple):
    """Identifies a player between a spawn and a death, so that answers do not survive a respawn."""

    body_index: int
    spawn_time: float


# Returns the current scene of each living player.
type Observer = Callable[[], Mapping[PlayerLife, Scene]]


class Decider(Protocol):
    """Controls the players. No method may block."""

    @property
    def notice(self) -> str | None:
        """A description of the current error, or None."""

    @property
    def real_time(self) -> bool:
        """Whether this decider requires the match to run at wall-clock speed."""

    def decide(self, time: float, observe: Observer, /, *, tick: bool) -> Mapping[PlayerLife, Decision]:
        """Called on every step. If `tick` is true, decide for every living player; else for any subset."""

    def close(self) -> None: ...


def is_gate_open(scene: Scene, question: Question) -> bool:
    """Return whether `scene` meets the precondition for acting on a "yes" to `question`."""
    return {"run": scene.can_run, "chase": scene.can_chase, "boost": scene.is_boost_charged}[question]


def choose_action(
    scene: Scene,
    probabilities: Probabilities,
    source: DecisionSource,
    request_scenes: Mapping[Question, Scene] | None = None,
) -> Decision:
    """Apply the thresholds and gates. `request_scenes` holds the older scenes that were answered, if any."""
    passed_questions = {
        question
        for question, probability in probabilities.items()
        if probability > THRESHOLDS[question]
        and is_gate_open(scene, question)
        and (request_scenes is None or is_gate_open(request_scenes[question], question))
    }
    action: Action = "run" if "run" in passed_questions else "chase" if "chase" in passed_questions else "eat"
    return Decision(scene, probabilities, action, "boost" in passed_questions, source)


def _compute_probability(question: Question, distance: float, threshold_distance: float) -> float:
    """Decrease from 1 at a `distance` of 0, through the threshold of `question` at `threshold_distance`."""
    falloff = (max(0.0, distance) / threshold_distance) ** _FALLOFF_EXPONENT
    return 1 / (1 + (1 / THRESHOLDS[question] - 1) * falloff)


def decide_greedily(scene: Scene) -> Decision:
    """The policy of the bots: run from a near threat, else chase near prey, else eat."""
    threat, prey = scene.threat, scene.prey
    risk_factor = _RISK_RADIUS_FACTOR if threat and prey and prey.gap < threat.gap else 1.0
    probabilities: dict[Question, float] = {
        "run": _compute_probability("run", threat.distance, DANGER_RADIUS * risk_factor) if threat else 0.0,
        "chase": _compute_probability("chase", prey.distance, _GREEDY_CHASE_DISTANCE) if prey else 0.0,
    }
    if scene.is_boost_charged:
        escape_probability = _compute_probability("boost", threat.gap, CONTACT_GAP) if threat else 0.0
        lunge_probability = _compute_probability("boost", prey.gap, LUNGE_GAP) if prey else 0.0
        probabilities["boost"] = max(escape_probability, lunge_probability)
    return choose_action(scene, probabilities, "code")


class CodeDecider:
    """The default decider. It applies the greedy policy to every player, and makes no network request."""

    notice = None
    real_time = False

    def decide(self, time: float, observe: Observer, *, tick: bool) -> Mapping[PlayerLife, Decision]:
        return {life: decide_greedily(scene) for life, scene in observe().items()} if tick else {}

    def close(self) -> None:
        pass
