"""Today's searches in the current swarm: which are solved, and which one the player is working on."""

from synapse2d.play.daily_searches import DIFFICULTIES, DailySearch, SearchHint, update_searches
from synapse2d.play.viewport import get_view_center
from synapse2d.session.game_session import GameSession
from synapse2d.storage.progress import ProgressStore
from synapse2d.storage.progress_repository import SolvedSearch


class SearchBoard:
    def __init__(self, session: GameSession, store: ProgressStore, swarm: str, date: str) -> None:
        self.swarm = swarm
        self.date = date
        self.chosen_name: str | None = None  # the difficulty that the player has asked to work on
        self._session = session
        self._store = store
        self._searches: dict[str, DailySearch] = {}
        self.replace_missing_targets()

    @property
    def open_searches(self) -> dict[str, DailySearch]:
        """The unsolved searches by difficulty name, easiest first."""
        names = (difficulty.name for difficulty in DIFFICULTIES if not self.get_solution(difficulty.name))
        return {name: self._searches[name] for name in names if name in self._searches}

    @property
    def current_search(self) -> DailySearch | None:
        searches = self.open_searches
        return searches.get(self.chosen_name or "") or next(iter(searches.values()), None)

    def get_solution(self, difficulty_name: str) -> SolvedSearch | None:
        return self._store.get_journal(self.swarm).solved_searches.get((self.date, difficulty_name))

    def choose_search(self, difficulty_name: str | None) -> None:
        self.chosen_name = difficulty_name

    def replace_missing_targets(self) -> list[str]:
        """Return the difficulty names of the unsolved searches whose agent has left the roster."""
        names = update_searches(self._searches, self._session.roster.agents, self.date)
        return [name for name in names if not self.get_solution(name)]

    def request_hint(self) -> SearchHint | None:
        """Return None if no search is open, or if its agent has not yet entered the city."""
        session, search = self._session, self.current_search
        if not search or not (position := session.get_position(search.token_id)):
            return None
        self.chosen_name = search.difficulty.name
        x, y, _ = position
        agent, activity = session.roster.agents[search.token_id], session.world.describe(search.token_id)
        return search.create_hint(
            session.world.city, agent, activity, complex(x, y), get_view_center(session)
        )

    def submit_agent(self, token_id: int) -> list[DailySearch]:
        """Record and return each open search whose clues are all true of the agent."""
        solved = [search for search in self.open_searches.values() if not search.list_mismatches(token_id)]
        for search in solved:
            name = search.difficulty.name
            self._store.add_record(
                SolvedSearch(self.swarm, self.date, name, search.clue, token_id, search.hint_count)
            )
            if name == self.chosen_name:
                self.chosen_name = None
        return solved
