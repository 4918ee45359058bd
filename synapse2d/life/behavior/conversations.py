"""Turn taking in a conversation: two characters at the roadside, or up to six in a plaza's circle.

The routine of each member waits until the conversation resumes it.
"""

from synapse2d.life import dialogue
from synapse2d.life.activities import ACTIVITIES
from synapse2d.life.character import MEMORY_SECONDS, Character, PartnerRecord
from synapse2d.life.frame import seconds_to_ticks
from synapse2d.life.slot_allocator import VACANT
from synapse2d.life.state import Conversation, SimulationState

MIN_TURN_SECONDS = 3.0
MAX_TURN_SECONDS = 5.0
TURN_RANGE_SECONDS = MIN_TURN_SECONDS, MAX_TURN_SECONDS
BUBBLE_GAP_SECONDS = 0.3  # between the end of a bubble and the next turn
PARTNER_TIMEOUT_SECONDS = 14.0
MAX_PARTNER_SLOT_DISTANCE = 1.7  # between two roadside slots that can hold a conversation
_FIRST_TURN_DELAY_RANGE_SECONDS = 0.2, 0.8
_MIN_INITIAL_TURN_SECONDS = 0.5
_INITIAL_REPLY_PROBABILITY = 0.5
_PARTNER_POLL_INTERVAL_SECONDS = 1
_REACTION_SECONDS = 1.2
_LAUGH_SECONDS = 2.4
_BASE_EXTENSION_PROBABILITY = 0.35  # that a member of a circle stays for another duration
_EXTENSION_PROBABILITY_PER_SOCIABILITY = 0.5
_MAX_RECENT_PARTNER_COUNT = 8


def choose_greeting(speaker: Character, listener: Character) -> str:
    lines = dialogue.HELLO_AGAIN_LINES if speaker.has_recently_met(listener) else dialogue.HELLO_LINES
    return speaker.state.rng.choice(lines).format(you=listener.agent.label)


def join_conversation(character: Character, key: int, seconds: float) -> Conversation[Character]:
    """Add `character` for `seconds` to the conversation with `key`, creating it if necessary."""
    state = character.state
    if key not in state.conversations:
        state.conversations[key] = Conversation(key, next_turn_tick=state.tick)
    conversation = state.conversations[key]
    conversation.members[character] = seconds
    character.conversation = conversation
    if len(conversation.members) == 2:
        _schedule_turn(state, conversation, state.rng.uniform(*_FIRST_TURN_DELAY_RANGE_SECONDS))
    return conversation


def leave_conversation(character: Character) -> None:
    """Remove `character` from its conversation, if it has one."""
    state, conversation = character.state, character.conversation
    if not conversation:
        return
    character.conversation = None
    character.last_conversation_time = state.time
    character.hide_bubble()
    del conversation.members[character]
    if not conversation.members:
        del state.conversations[conversation.key]


def fast_forward_conversation(
    state: SimulationState[Character], conversation: Conversation[Character]
) -> None:
    """Move to a random time within a question or a reply, at start-up."""
    if len(conversation.members) == 2:
        turn_seconds = state.rng.uniform(*TURN_RANGE_SECONDS)
        elapsed_seconds = state.rng.uniform(0, turn_seconds - _MIN_INITIAL_TURN_SECONDS)
        conversation.speaker = next(iter(conversation.members))
        _schedule_turn(state, conversation, turn_seconds - elapsed_seconds)
        speaker = _start_turn(state, conversation, turn_seconds, elapsed_seconds)
        if state.rng.random() < _INITIAL_REPLY_PROBABILITY:
            speaker.hide_bubble()
            _start_turn(state, conversation, turn_seconds, elapsed_seconds)
    update_member_clips(conversation)
    for member in conversation.members:
        state.crowd.phase[member.row] = state.rng.random()


def pause_conversation(conversation: Conversation[Character]) -> None:
    """Delay the conversation by one tick, while a gaze freezes one of its members."""
    conversation.next_turn_tick += 1
    for member in _list_interruptible_members(conversation):
        member.play_clip("wait")
        member.hide_bubble()


def update_member_clips(conversation: Conversation[Character]) -> None:
    for member in _list_interruptible_members(conversation):
        if len(conversation.members) < 2:
            member.play_clip("wait")
        else:
            member.play_clip("talk" if member is conversation.speaker else "listen")


def advance_conversation(state: SimulationState[Character], conversation: Conversation[Character]) -> None:
    """Start the next reaction, turn or wait. Call this at `next_turn_tick`."""
    if conversation.pending_reaction_clip:
        seconds = _play_reaction(conversation, conversation.pending_reaction_clip)
        conversation.pending_reaction_clip = None
        _schedule_turn(state, conversation, seconds)
        return
    if not conversation.pending_reply:
        _remove_finished_members(state, conversation)
    if len(conversation.members) < 2:
        if not _is_partner_frozen(state, conversation):
            conversation.seconds_alone += _PARTNER_POLL_INTERVAL_SECONDS
        conversation.pending_reply = None
        conversation.speaker = None
        _schedule_turn(state, conversation, _PARTNER_POLL_INTERVAL_SECONDS)
    else:
        turn_seconds = state.rng.uniform(*TURN_RANGE_SECONDS)
        conversation.seconds_alone = 0.0
        _schedule_turn(state, conversation, turn_seconds)
        _start_turn(state, conversation, turn_seconds)
        for member in conversation.members:
            conversation.members[member] -= turn_seconds
    update_member_clips(conversation)


def _schedule_turn(
    state: SimulationState[Character], conversation: Conversation[Character], delay_seconds: float
) -> None:
    conversation.next_turn_tick = state.tick + seconds_to_ticks(delay_seconds)


def _list_interruptible_members(conversation: Conversation[Character]) -> list[Character]:
    return [member for member in conversation.members if member.is_interruptible]


def _is_partner_frozen(state: SimulationState[Character], conversation: Conversation[Character]) -> bool:
    """Return whether a gaze has frozen a character that reserved one of a roadside pair's two slots."""
    if conversation.is_in_circle:
        return False
    first_index = ~conversation.key
    rows = state.slot_allocator.occupant_rows[first_index : first_index + 2].tolist()
    return any(row != VACANT and state.crowd.is_frozen[row] for row in rows)


def _remove_finished_members(
    state: SimulationState[Character], conversation: Conversation[Character]
) -> None:
    members = conversation.members
    has_partner_left = len(members) < 2 and conversation.speaker is not None and not conversation.is_in_circle
    is_abandoned = conversation.seconds_alone > PARTNER_TIMEOUT_SECONDS or has_partner_left
    can_extend = conversation.is_in_circle and not is_abandoned
    for member in [
        member for member, seconds in members.items() if seconds < MAX_TURN_SECONDS or is_abandoned
    ]:
        bonus = _EXTENSION_PROBABILITY_PER_SOCIABILITY * member.traits.sociability
        if can_extend and state.rng.random() < _BASE_EXTENSION_PROBABILITY + bonus:
            members[member] = state.rng.uniform(*ACTIVITIES["chat"].duration_range_seconds)
        else:
            leave_conversation(member)
            member.resume_routine()


def _play_reaction(conversation: Conversation[Character], clip: str) -> float:
    """Play a laugh on every member, or another `clip` on every second listener. Return its seconds."""
    members = _list_interruptible_members(conversation)
    if clip == "laugh":
        for member in members:
            member.play_clip(clip)
        return _LAUGH_SECONDS
    listeners = [member for member in members if member is not conversation.speaker]
    for listener in listeners[::2]:
        listener.play_clip(clip)
    if conversation.speaker and conversation.speaker in members:
        conversation.speaker.play_clip("stand")
    return _REACTION_SECONDS


def _start_turn(
    state: SimulationState[Character],
    conversation: Conversation[Character],
    turn_seconds: float,
    elapsed_seconds: float = 0.0,
) -> Character:
    """Show the pending reply, the opening greeting or a new question, and return its speaker."""
    bubble_seconds = turn_seconds - BUBBLE_GAP_SECONDS
    previous_speaker, pending_reply = conversation.speaker, conversation.pending_reply
    conversation.pending_reply = None
    if pending_reply and previous_speaker:
        speaker, topic = pending_reply
        if speaker in conversation.members:
            reply = topic.reply.format(you=previous_speaker.agent.label)
            speaker.show_bubble(topic.glyph, reply, bubble_seconds, delay_seconds=-elapsed_seconds)
            conversation.speaker = speaker
            conversation.pending_reaction_clip = topic.reaction_clip
            return speaker

    speaker = state.rng.choice([member for member in conversation.members if member is not previous_speaker])
    listener = state.rng.choice([member for member in conversation.members if member is not speaker])
    conversation.speaker = speaker
    if previous_speaker is None:
        speaker.show_bubble("heart", choose_greeting(speaker, listener), bubble_seconds)
    else:
        topic = _choose_topic(speaker, listener)
        question = topic.question.format(you=listener.agent.label)
        speaker.show_bubble(topic.glyph, question, bubble_seconds, delay_seconds=-elapsed_seconds)
        conversation.pending_reply = listener, topic
    _record_partner(speaker, listener)
    _record_partner(listener, speaker)
    return speaker


def _record_partner(character: Character, partner: Character) -> None:
    record = PartnerRecord(partner.agent.token_id, character.state.time)
    character.recent_partners = (*character.recent_partners, record)[-_MAX_RECENT_PARTNER_COUNT:]


def _choose_topic(speaker: Character, listener: Character) -> dialogue.Topic:
    """Return gossip about a recently witnessed jump, once per jump, or else a random topic."""
    state, jump = speaker.state, speaker.witnessed_jump
    if not jump or state.time - jump.time > MEMORY_SECONDS or jump.jumper_label == listener.agent.label:
        return state.rng.choice(dialogue.TOPICS)
    speaker.witnessed_jump = None
    question = state.rng.choice(dialogue.GOSSIP_LINES).format(you=jump.jumper_label)
    return dialogue.Topic("bang", question, state.rng.choice(dialogue.GOSSIP_REPLY_LINES), "bounce")
