"""Chooses an agent's reply to the player, from its personality, its record and its recent activities."""

from typing import Literal, NamedTuple

from synapse2d.life.character import MEMORY_SECONDS, Character
from synapse2d.life.traits import get_strongest_trait
from synapse2d.play import reply_lines
from synapse2d.play.clues import get_favorite_room
from synapse2d.swarm import Agent

type Answer = Literal["wave_back", "high_five", "ask"]

_STRUGGLING_RATE = 0.6


class Reply(NamedTuple):
    text: str
    cites_record: bool = False  # the agent's reported counters are shown beside it, marked as facts


def compose_reunion(character: Character, day_count: int) -> Reply:
    line = reply_lines.REUNION_LINES[get_strongest_trait(character.agent.token_id)]
    return Reply(line.format(count=day_count))


def compose_reply(character: Character, answer: Answer, repeat_count: int, *, is_worried: bool) -> Reply:
    """`repeat_count` is the number of times that the player has already given `answer` in this gaze."""
    token_id = character.agent.token_id
    temperament = get_strongest_trait(token_id)
    if answer == "ask":
        favorite_room = reply_lines.FAVORITE_ROOM_LINE.format(room=get_favorite_room(token_id))
        record_kind = classify_record(character.agent, character.is_in_top_decile)
        record = reply_lines.RECORD_LINES.get(record_kind) or reply_lines.STEADY_RECORD_LINES[temperament]
        if is_worried:
            record = reply_lines.WORRIED_RECORD_LINE
        replies = (
            Reply(f"{_describe_activities(character)} {record}", cites_record=True),
            Reply(f"{reply_lines.MUSING_LINES[temperament]} {favorite_room}"),
        )
        return replies[repeat_count % len(replies)]
    lines = (reply_lines.WAVE_LINES if answer == "wave_back" else reply_lines.HIGH_FIVE_LINES)[temperament]
    if is_worried:
        lines = reply_lines.WORRIED_LINES[answer]
    return Reply(lines[(token_id + repeat_count) % len(lines)])


def _describe_activities(character: Character) -> str:
    state = character.state
    cutoff_time = state.time - MEMORY_SECONDS
    if (jump := character.witnessed_jump) and jump.time > cutoff_time:
        return reply_lines.JUMP_LINE.format(other=jump.jumper_label)
    for partner in reversed(character.recent_partners):
        if partner.time > cutoff_time and (other := state.characters.get(partner.token_id)):
            return reply_lines.PARTNER_LINE.format(other=other.agent.label)
    lines = reply_lines.ACTIVITY_LINES
    finished = [name for name in character.recent_activities if name in lines]
    if character.activity in lines:
        current_line, _ = lines[character.activity]
        return current_line
    if finished:
        _, past_line = lines[finished[-1]]
        return past_line
    return reply_lines.ROAM_LINES[get_strongest_trait(character.agent.token_id)]


def classify_record(agent: Agent, is_in_top_decile: bool) -> str:
    """Return a key of RECORD_LINES, or "steady"."""
    if agent.presence in ("working", "dormant"):
        return agent.presence
    if agent.stats.accepted is None:
        return "unknown"
    if not agent.stats.accepted:
        return "new"
    if agent.judged_rate is not None and agent.judged_rate < _STRUGGLING_RATE:
        return "struggling"
    return "veteran" if is_in_top_decile else "steady"
