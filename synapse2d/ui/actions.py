"""The actions that keys and buttons share."""

from synapse2d.core.sequences import get_adjacent_item
from synapse2d.errors import Synapse2dError
from synapse2d.swarm.replay import ReplayFeed
from synapse2d.ui.focus import ControlId
from synapse2d.ui.play.actions import go_to_place
from synapse2d.ui.state import (
    AWAY_CARD_PANEL,
    NICKNAME_FIELD,
    PINNED_AGENTS_DIALOG,
    REPLAY_SLIDER,
    RESULTS_DIALOG,
    UiState,
)


def select_agent(state: UiState, token_id: int) -> None:
    """Move the camera to the agent and open its details panel."""
    session = state.session
    if state.dialog == RESULTS_DIALOG:
        state.play.tutorial.complete_hint("find")
        state.close_dialog()
    if token_id not in session.roster.agents:
        state.show_toast(f"Seat {token_id} is not in the swarm's roster now.")
    elif token_id == session.selection.selected_token_id:
        session.fly_to_agent(token_id)
    else:
        session.select_agent(token_id)


def select_highlighted_result(state: UiState) -> None:
    if agent := state.search.highlighted_result:
        select_agent(state, agent.token_id)
    elif place := state.search.highlighted_place:
        go_to_place(state, place)


def toggle_follow(state: UiState, token_id: int) -> None:
    """Following also deselects, because a selected agent does not move."""
    session = state.session
    session.follow_agent(None if session.selection.followed_token_id == token_id else token_id)
    if session.selection.followed_token_id is not None:
        session.deselect_agent()
        state.focus_agent(None)


def toggle_eye_view(state: UiState) -> None:
    state.profile.set_setting("eyes", not state.profile.settings.eyes)


def toggle_pin(state: UiState, token_id: int) -> None:
    name = state.get_display_name(token_id)
    if pin := state.pins.get(token_id):
        state.profile.unpin_agent(state.origin, token_id)
        nickname_note = " Pin it again before you quit to keep its nickname." if pin.nickname else ""
        state.show_toast(f"Unpinned {name}.{nickname_note}")
    else:
        state.profile.pin_agents(state.origin, state.session.roster, [token_id])
        nickname = state.pins[token_id].nickname
        demo_note = " in the demo only" if state.is_demo else ""
        nickname_note = f" Its nickname, {nickname}, is back." if nickname else ""
        state.show_toast(f"Pinned {name}{demo_note}.{nickname_note}")


def begin_rename(state: UiState, token_id: int) -> None:
    state.session.select_agent(token_id)
    state.open_nickname_editor(token_id)


def commit_rename(state: UiState, token_id: int) -> None:
    """Save the nickname and close its editor. An invalid nickname shows a toast and leaves it open."""
    nickname = state.nickname_field.text
    if nickname.strip() or token_id in state.pins:
        try:
            state.profile.set_nickname(state.origin, state.session.roster, token_id, nickname)
        except Synapse2dError as error:
            state.show_toast(str(error))
            return
    state.close_nickname_editor()


def copy_agent_id(state: UiState, token_id: int) -> None:
    id_text = state.session.roster.agents[token_id].label.removeprefix("#")
    copy_text(state, id_text, description=id_text)


def copy_text(state: UiState, text: str, description: str) -> None:
    state.window_services.set_clipboard_text(text)
    state.show_toast(f"Copied {description}.")


def list_pinned_in_roster(state: UiState) -> list[int]:
    return [token_id for token_id in state.pins if token_id in state.session.roster.agents]


def follow_next_pinned_agent(state: UiState) -> None:
    """Cycle through the pinned agents, or open their dialog if none is in the roster."""
    token_ids = list_pinned_in_roster(state)
    if not token_ids:
        state.open_dialog(PINNED_AGENTS_DIALOG)
        return
    state.session.follow_agent(get_adjacent_item(token_ids, state.session.selection.followed_token_id))


def follow_worst_pinned_agent(state: UiState) -> None:
    """If a pinned agent without a problem is followed, follow the one with the worst problem instead."""
    session, problems = state.session, state.monitor.health.get_problems()
    followed_token_id = session.selection.followed_token_id
    token_ids = [token_id for token_id in problems if token_id in session.roster.agents]
    if token_ids and followed_token_id in state.pins and followed_token_id not in problems:
        session.follow_agent(token_ids[0])


def open_away_card(state: UiState) -> None:
    """Close what could take the card's space, and focus the card."""
    state.close_dialog()
    state.session.deselect_agent()
    state.away_card.reopen()
    state.focus.set_focused_control(ControlId(AWAY_CARD_PANEL, ""))  # the next layout resolves it


def focus_replay(state: UiState) -> None:
    if isinstance(state.session.feed, ReplayFeed):
        state.close_dialog()
        state.session.deselect_agent()  # the gaze could take the timeline's space
        state.focus.set_focused_control(REPLAY_SLIDER)
    else:
        state.show_toast("Only a capture has a timeline. Open one with --source day.jsonl.")


def open_event(state: UiState, token_id: int | None, job_id: str | None) -> None:
    """Go to the event's agent, or else to its job."""
    if token_id is not None:
        select_agent(state, token_id)
    elif job_id:
        follow_job(state, job_id)


def follow_agent_job(state: UiState, token_id: int) -> None:
    work = state.session.roster.agents[token_id].latest_work
    if work and work.job_id:
        follow_job(state, work.job_id, token_id)
    else:
        state.show_toast(f"The swarm names no recent job for {state.get_display_name(token_id)}.")


def follow_job(state: UiState, job_id: str, preferred_token_id: int | None = None) -> None:
    state.session.follow_agent(None)
    state.session.deselect_agent()
    state.monitor.track_job(job_id, preferred_token_id)
    state.set_job_followed_agent(None)
    state.refresh_reports()
    follow_job_assignee(state)


def follow_job_assignee(state: UiState) -> None:
    """Follow the tracked job's new assignee, unless the player has selected or followed another agent."""
    session, job = state.session, state.monitor.job
    assignee = job.get_assignee(session.roster) if job else None
    if assignee in (None, state.job_followed_token_id):
        return
    selection = session.selection
    if selection.followed_token_id == state.job_followed_token_id and selection.selected_token_id is None:
        session.follow_agent(assignee)
    state.set_job_followed_agent(assignee)


def stop_following_job(state: UiState) -> None:
    if state.monitor.job and state.session.selection.followed_token_id == state.job_followed_token_id:
        state.session.follow_agent(None)
    state.monitor.untrack_job()


def go_back(state: UiState) -> bool:
    """Close or cancel the innermost active item. Return False if there is none."""
    session, focus = state.session, state.focus
    if focus.focused_control == NICKNAME_FIELD:
        state.close_nickname_editor()
    elif state.dialog:
        state.close_dialog()
    elif session.selection.selected_token_id is not None:
        session.deselect_agent()
    elif focus.get_focused_key(AWAY_CARD_PANEL) is not None:
        state.away_card.dismiss()
    elif focus.focused_control or focus.focused_token_id is not None:
        focus.set_focused_control(None)
        state.focus_agent(None)
    elif state.away_card.is_open:
        state.away_card.dismiss()
    elif state.monitor.job:
        stop_following_job(state)
    elif session.selection.followed_token_id is not None:
        session.follow_agent(None)
    elif state.search.filter_name:
        state.toggle_filter(state.search.filter_name)
    else:
        return False
    return True
