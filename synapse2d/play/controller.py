"""Applies the rules of play to a game session, and records the player's progress."""

import datetime
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from synapse2d.city.places import Place, find_nearest_room
from synapse2d.life import World
from synapse2d.life.behavior.prop_reactions import PROP_REACTIONS, react_to_prop
from synapse2d.play.clues import RARE_TRAITS
from synapse2d.play.hats import find_met_agent, list_unlocked_hats
from synapse2d.play.moment_watcher import MomentWatcher, Sighting
from synapse2d.play.scene import Subject
from synapse2d.play.search_board import SearchBoard
from synapse2d.play.tutorial import Tutorial
from synapse2d.session.game_session import GameSession
from synapse2d.storage.pin_matching import get_swarm_name
from synapse2d.storage.profile import Profile
from synapse2d.storage.progress import Journal
from synapse2d.storage.progress_repository import Meeting, Moment, Record
from synapse2d.swarm import Update
lazy from synapse2d.play.replies import Answer, Reply, compose_reply, compose_reunion
lazy from synapse2d.play.reply_lines import FOUND_LINE, REMEMBERED_LINE

_SCAN_INTERVAL_SECONDS = 0.3  # shorter than the briefest moment
_GESTURE_NAMES = frozendict(wave_back="wave_back", high_five="high_five", ask="speak")
_GESTURE_PICTURE_DELAY_SECONDS = 0.6
_GREETING_PICTURE_DELAY_SECONDS = 2.0  # after the camera's flight and the agent's turn
_GESTURE_PICTURE_WIDTH = 4.6  # world units
_PROP_PICTURE_DELAY_SECONDS = 1.1
_PROP_PICTURE_WIDTH = 11.0
_PROP_PICTURE_HEIGHT = 1.0
_PROP_MOMENT_NAMES = frozendict(lamp="lantern")  # any other prop's moment has the name of its kind


def get_local_date() -> str:
    return datetime.date.today().isoformat()


class PlayController:
    """Only a window calls `update`, so a screenshot or a recording shows no hint and records no progress."""

    def __init__(self, session: GameSession, profile: Profile, announce: Callable[[str], None]) -> None:
        assert isinstance(session.world, World)
        self.revision = 0  # incremented whenever something that the panels show has changed
        self.is_running = False
        self.reply: Reply | None = None  # the selected agent's latest line
        self.tutorial = Tutorial(session, profile.progress)
        self.watcher = MomentWatcher(session, session.world)
        self._session = session
        self._world = session.world
        self._profile = profile
        self._announce = announce
        self._prop_listeners: list[Callable[[str], None]] = []
        self.speaker_token_id: int | None = None  # the selected agent, as of the last update
        self._answer_counts: Counter[Answer] = Counter()  # during the current gaze
        self._next_scan_time = 0.0

    @property
    def swarm(self) -> str:
        return get_swarm_name(self._session.feed.origin)

    @property
    def journal(self) -> Journal:
        return self._profile.progress.get_journal(self.swarm)

    @cached_property
    def board(self) -> SearchBoard:
        return SearchBoard(self._session, self._profile.progress, self.swarm, get_local_date())

    def subscribe_to_props(self, listener: Callable[[str], None]) -> None:
        """Call `listener` with the kind of each prop that the player uses."""
        self._prop_listeners.append(listener)

    def apply_update(self, update: Update) -> None:
        self.watcher.apply_update(update)
        if update.fresh_start:
            self._discard_board()
        elif self.is_running:
            for name in self.board.replace_missing_targets():
                self._announce(
                    f"The agent of the {name} search has left the city. There is a new one to find."
                )

    def update(self) -> None:
        """Call it on each frame in which the player can see the city and its panels."""
        session = self._session
        self.is_running = True
        has_selection_changed = session.selection.selected_token_id != self.speaker_token_id
        if session.time < self._next_scan_time and not has_selection_changed:
            return
        self._next_scan_time = session.time + _SCAN_INTERVAL_SECONDS
        if self.board.date != get_local_date():
            self._discard_board()
        if has_selection_changed:
            self._begin_gaze(session.selection.selected_token_id)
        self.tutorial.update()
        self.watcher.scan_view(self.journal.moments)

    def open_journal(self) -> None:
        """Read the progress that another running instance may have added."""
        self._profile.progress.reload()
        if self.is_running:
            self.tutorial.complete_hint("journal")

    def answer_gaze(self, answer: Answer) -> None:
        """Do nothing unless an agent is selected."""
        session, token_id = self._session, self._session.selection.selected_token_id
        if token_id != self.speaker_token_id:
            self._begin_gaze(token_id)
        if token_id is None or (gaze := session.selected_gaze) is None:
            return
        character = self._world.state.characters[token_id]
        self.reply = compose_reply(character, answer, self._answer_counts[answer], is_worried=gaze.is_worried)
        self._answer_counts[answer] += 1
        self.revision += 1
        session.play_gaze_gesture(_GESTURE_NAMES[answer])
        self.tutorial.complete_hint("answer")
        self._record_meeting(token_id)
        subject = Subject(gaze.rest_position, _GESTURE_PICTURE_WIDTH, token_id)
        delay_seconds = gaze.requests[-1].start - session.time + _GESTURE_PICTURE_DELAY_SECONDS
        if answer == "high_five":
            self._add_sighting("high_five", subject, delay_seconds)
        if self.journal.meetings[token_id].day_count > 1:
            self._add_sighting("reunion", subject, delay_seconds)

    def use_prop(self, place: Place) -> None:
        """Do nothing unless `place` is a prop that responds to a click."""
        if not (place.prop and place.kind in PROP_REACTIONS and react_to_prop(self._world.state, place.prop)):
            return
        subject = Subject((place.x, place.y, _PROP_PICTURE_HEIGHT), _PROP_PICTURE_WIDTH)
        self._add_sighting(
            _PROP_MOMENT_NAMES.get(place.kind, place.kind), subject, _PROP_PICTURE_DELAY_SECONDS
        )
        for listener in self._prop_listeners:
            listener(place.kind)

    def record_moment(self, sighting: Sighting, picture: bytes) -> None:
        x, y, _ = sighting.subject.position
        room = find_nearest_room(self._world.city, complex(x, y))
        token_id = sighting.subject.token_id
        agent = None if token_id is None else self._session.roster.agents.get(token_id)
        caption = f"{agent.label}, near {room.name}" if agent else room.name
        self._announce(f"A picture for your journal: {sighting.spec.title}")
        self._add_record(Moment(self.swarm, sighting.spec.name, get_local_date(), caption, picture))

    def cycle_hat(self, token_id: int) -> None:
        """Put the next unlocked hat on a pinned agent, or remove its hat after the last one."""
        hats = ["", *list_unlocked_hats(self.journal)]
        worn_hat = self.journal.hats.get(token_id, "")
        index = hats.index(worn_hat) if worn_hat in hats else 0
        self._profile.set_hat(self._session.feed.origin, token_id, hats[(index + 1) % len(hats)])

    def _discard_board(self) -> None:
        vars(self).pop("board", None)
        self.revision += 1

    def _begin_gaze(self, token_id: int | None) -> None:
        self.speaker_token_id = token_id
        self._answer_counts.clear()
        self.reply = None
        self.revision += 1
        if token_id is None:
            return
        gaze = self._session.selected_gaze
        if (meeting := self.journal.meetings.get(token_id)) and not (gaze and gaze.is_worried):
            day_count = meeting.day_count + (meeting.last_date < get_local_date())
            character = self._world.state.characters[token_id]
            self.reply = compose_reunion(character, day_count) if day_count > 1 else Reply(REMEMBERED_LINE)
            self._record_meeting(token_id)
        if gaze and token_id in self.watcher.list_changed_agents("joined"):
            subject = Subject(gaze.rest_position, _GESTURE_PICTURE_WIDTH, token_id)
            self._add_sighting("arrival", subject, _GREETING_PICTURE_DELAY_SECONDS)
        self._check_discoveries(token_id)

    def _check_discoveries(self, token_id: int) -> None:
        """Solve the searches, and collect the rare traits, that the agent matches."""
        unlocked_hats = list_unlocked_hats(self.journal)
        solved_searches = self.board.submit_agent(token_id)
        for search in solved_searches:
            self._announce(f"Found! That solves today's {search.difficulty.name} search.")
            self.reply = Reply(FOUND_LINE)
        self._announce_new_hats(unlocked_hats)
        current_search = self.board.current_search
        if current_search and not solved_searches and (text := current_search.describe_near_miss(token_id)):
            self._announce(text)
        new_traits = [
            trait
            for trait in RARE_TRAITS
            if trait.find_first_agent([token_id]) is not None and find_met_agent(self.journal, trait) is None
        ]
        for trait in new_traits:
            self._announce(f"A rare look for your journal: {trait.title.lower()}.")
        if solved_searches or new_traits:
            self._record_meeting(token_id)

    def _record_meeting(self, token_id: int) -> None:
        date, label = get_local_date(), self._session.roster.agents[token_id].label
        meeting = self.journal.meetings.get(token_id)
        if not meeting:
            self._add_record(Meeting(self.swarm, token_id, label, date, date, 1))
        elif meeting.last_date < date:
            self._add_record(meeting._replace(label=label, last_date=date, day_count=meeting.day_count + 1))

    def _add_sighting(self, name: str, subject: Subject, delay_seconds: float) -> None:
        if name not in self.journal.moments:
            self.watcher.add_sighting(name, subject, delay_seconds)

    def _add_record(self, record: Record) -> None:
        unlocked_hats = list_unlocked_hats(self.journal)
        self._profile.progress.add_record(record)
        self.revision += 1
        self._announce_new_hats(unlocked_hats)

    def _announce_new_hats(self, previous_hats: list[str]) -> None:
        for hat in list_unlocked_hats(self.journal):
            if hat not in previous_hats:
                self._announce(f"You have unlocked the {hat}. A pinned agent can wear it: see your journal.")
