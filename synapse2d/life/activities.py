"""The table of activities, read by both World and LoopWorld.

To add an activity that uses an existing clip and slot kind, append one ActivitySpec to ACTIVITY_SPECS.
Several activities may share a slot kind.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from synapse2d.city.model import ROADSIDE_SLOT
from synapse2d.life.animation_clips import CLIP_INDEX
from synapse2d.life.traits import Traits
from synapse2d.swarm.model import Agent

LESSON_SECONDS = 90.0

_ROAM_AFTER_ACTIVITY_BONUS = 0.5
_READ_EXPERIENCE_DECADES = 4  # 10**4 accepted results double the utility of reading
_PLAY_IDLE_BONUS = 0.6
_LEARN_ACCEPTANCE_THRESHOLD = 0.85
_LEARN_LOW_ACCEPTANCE_BONUS = 0.5
_CHAT_NEIGHBOR_BONUS = 0.8
_CHAT_SAME_JOB_BONUS = 1.0


class UtilityContext(Protocol):
    """The part of a Character that a utility function may read."""

    agent: Agent
    traits: Traits
    recent_activities: tuple[str, ...]

    @property
    def is_in_top_decile(self) -> bool: ...

    def find_nearby_roamers(self) -> Sequence[UtilityContext]: ...


class Pose(NamedTuple):
    clip: str
    transition_clip: str | None = None  # played forward to sit or lie down, and in reverse to stand up
    standing_offset: float = 0.0  # distance from the slot toward its entry, at which the transition starts


@dataclass(frozen=True)
class ActivitySpec:
    name: str
    label: str
    travel_label: str
    base_utility: float = 0.0  # 0 excludes the activity from utility selection
    adjust_utility: Callable[[float, UtilityContext], float] = lambda base_utility, character: base_utility
    duration_range_seconds: tuple[float, float] = (0, 0)
    ends_with_lesson: bool = False  # its duration follows the room's lesson schedule instead
    poses: Mapping[str, Pose] = frozendict()  # by slot kind; a character may reserve any slot of these kinds
    overflow_poses: Mapping[str, Pose] = frozendict()  # by slot kind, for slots that are only ever assigned
    booking_ratio: float = 1  # bookings per slot; above 1 because occupants leave while others travel
    initial_occupancy: float = 0.8  # the fraction of a room's slots that may be occupied at start-up
    # For get_activity_for_clip. None means the clips of its poses.
    identifying_clips: tuple[str, ...] | None = None


def is_same_job(agent: Agent, other: Agent) -> bool:
    """Return whether the latest work of both agents belongs to one job."""
    work, other_work = agent.latest_work, other.latest_work
    return bool(work and other_work and work.job_id and work.job_id == other_work.job_id)


def _adjust_roam_utility(base_utility: float, character: UtilityContext) -> float:
    follows_other_activity = character.recent_activities[-1:] not in ((), ("roam",))
    return base_utility + _ROAM_AFTER_ACTIVITY_BONUS * follows_other_activity


def _adjust_read_utility(base_utility: float, character: UtilityContext) -> float:
    experience = math.log10(1 + (character.agent.stats.accepted or 0)) / _READ_EXPERIENCE_DECADES
    return base_utility * character.traits.curiosity * (1 + experience)


def _adjust_play_utility(base_utility: float, character: UtilityContext) -> float:
    return base_utility * character.traits.play + _PLAY_IDLE_BONUS * (character.agent.presence == "idle")


def _adjust_learn_utility(base_utility: float, character: UtilityContext) -> float:
    rate = character.agent.judged_rate
    has_low_acceptance = rate is not None and rate < _LEARN_ACCEPTANCE_THRESHOLD
    return base_utility + _LEARN_LOW_ACCEPTANCE_BONUS * has_low_acceptance


def _adjust_teach_utility(base_utility: float, character: UtilityContext) -> float:
    return base_utility * character.is_in_top_decile


def _adjust_chat_utility(base_utility: float, character: UtilityContext) -> float:
    neighbors = character.find_nearby_roamers()
    shares_job = any(is_same_job(character.agent, neighbor.agent) for neighbor in neighbors)
    return base_utility + _CHAT_NEIGHBOR_BONUS * bool(neighbors) + _CHAT_SAME_JOB_BONUS * shares_job


# The row order determines the activity codes in a trace and the order of random draws.
ACTIVITY_SPECS = (
    ActivitySpec(
        name="roam",
        label="Roaming",
        travel_label="Roaming",
        base_utility=1.0,
        adjust_utility=_adjust_roam_utility,
        duration_range_seconds=(15, 45),
    ),
    ActivitySpec(
        name="read",
        label="Reading",
        travel_label="Going to read",
        base_utility=0.8,
        adjust_utility=_adjust_read_utility,
        duration_range_seconds=(30, 90),
        poses={"chair": Pose("read", "sit_down", 0.35), "shelf": Pose("browse")},
        booking_ratio=1.35,
    ),
    ActivitySpec(
        name="play",
        label="Playing",
        travel_label="Going to play",
        base_utility=0.8,
        adjust_utility=_adjust_play_utility,
        duration_range_seconds=(40, 120),
        poses={"cabinet": Pose("play"), "vr_pad": Pose("vr")},
        booking_ratio=1.25,
    ),
    ActivitySpec(
        name="learn",
        label="Taking a class",
        travel_label="Going to a class",
        base_utility=0.7,
        adjust_utility=_adjust_learn_utility,
        ends_with_lesson=True,
        poses={"desk": Pose("study", "sit_down", 0.2)},
    ),
    ActivitySpec(
        name="teach",
        label="Teaching",
        travel_label="Going to teach",
        base_utility=0.3,
        adjust_utility=_adjust_teach_utility,
        ends_with_lesson=True,
        poses={"lectern": Pose("teach")},
    ),
    ActivitySpec(
        name="chat",
        label="Chatting",
        travel_label="Going for a chat",
        base_utility=0.9,
        adjust_utility=_adjust_chat_utility,
        duration_range_seconds=(8, 20),
        poses={"circle": Pose("wait")},
        overflow_poses={ROADSIDE_SLOT: Pose("wait")},
        booking_ratio=0.66,  # in a full plaza the circles are indistinguishable
        initial_occupancy=0.35,
        identifying_clips=("talk", "listen", "tilt", "bounce"),
    ),
    ActivitySpec(
        name="rest",  # also the assignment of a dormant agent
        label="Resting",
        travel_label="Going to rest",
        base_utility=0.4,
        duration_range_seconds=(20, 45),
        poses={"bench": Pose("sit", "sit_down", 0.35), "pod": Pose("sleep", "sit_down", 0.3)},
        overflow_poses={"mat": Pose("doze", "lie_down"), ROADSIDE_SLOT: Pose("doze", "lie_down")},
        initial_occupancy=0.5,
    ),
    ActivitySpec(
        name="work",
        label="Working",
        travel_label="Riding to work",
        poses={"terminal": Pose("type"), "halo": Pose("conjure")},  # in order of preference
        overflow_poses={ROADSIDE_SLOT: Pose("conjure")},
    ),
    ActivitySpec(
        name="review",
        label="Reviewing",
        travel_label="Riding to a review",
        poses={"table": Pose("review", "sit_down", 0.2)},
        overflow_poses={ROADSIDE_SLOT: Pose("conjure")},
    ),
    ActivitySpec(
        name="climb",  # started while roaming; see behavior/lookout.py
        label="On the lookout",
        travel_label="Going to the lookout",
        duration_range_seconds=(10, 30),
        poses={"lookout": Pose("stand")},
        identifying_clips=(),
    ),
    # These three are the assignments of behavior/health_assignments.py.
    ActivitySpec(
        name="sit_out",
        label="Sitting out",
        travel_label="Going to sit out",
        overflow_poses={ROADSIDE_SLOT: Pose("sit_out", "sit_out_down")},
    ),
    ActivitySpec(
        name="unplugged",
        label="Unplugged",
        travel_label="Leaving the street",
        overflow_poses={ROADSIDE_SLOT: Pose("unplugged")},
    ),
    ActivitySpec(
        name="downcast",
        label="Downcast",
        travel_label="Leaving the street",
        overflow_poses={ROADSIDE_SLOT: Pose("downcast")},
    ),
)
ACTIVITIES = frozendict({spec.name: spec for spec in ACTIVITY_SPECS})


def _index_poses_by_slot_kind() -> frozendict[str, list[Pose]]:
    poses: dict[str, list[Pose]] = {}
    for spec in ACTIVITY_SPECS:
        for slot_kind, pose in {**spec.poses, **spec.overflow_poses}.items():
            if slot_kind != ROADSIDE_SLOT:
                poses.setdefault(slot_kind, []).append(pose)
    return frozendict(poses)


def _index_activities_by_clip() -> frozendict[int, str]:
    activities: dict[int, str] = {}
    for spec in ACTIVITY_SPECS:
        clips = spec.identifying_clips
        if clips is None:
            clips = tuple(pose.clip for pose in (*spec.poses.values(), *spec.overflow_poses.values()))
        for clip in clips:
            activities.setdefault(CLIP_INDEX[clip], spec.name)
    return frozendict(activities)


_POSES_BY_SLOT_KIND = _index_poses_by_slot_kind()
_ACTIVITY_BY_CLIP = _index_activities_by_clip()


def get_activity_pose(activity: str, slot_kind: str) -> Pose:
    """On a slot that is not made for `activity`, return the slot's own pose."""
    spec = ACTIVITIES[activity]
    return (
        spec.poses.get(slot_kind) or spec.overflow_poses.get(slot_kind) or _POSES_BY_SLOT_KIND[slot_kind][0]
    )


def get_slot_pose(slot_kind: str, slot_index: int) -> Pose | None:
    """Return the pose for a slot whose occupant has no known activity, or None for a roadside slot.

    Activities that share `slot_kind` alternate by `slot_index`.
    """
    poses = _POSES_BY_SLOT_KIND.get(slot_kind)
    return poses[slot_index % len(poses)] if poses else None


def get_activity_for_clip(clip_index: int) -> str:
    """Return the name of the first activity that the clip identifies, or "roam" if there is none."""
    return _ACTIVITY_BY_CLIP.get(clip_index, "roam")
