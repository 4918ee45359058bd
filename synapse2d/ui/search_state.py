"""The search query, the active filter and their results."""

from collections.abc import Callable, Collection, Mapping

from synapse2d.city.model import City
from synapse2d.city.places import Place, find_places
from synapse2d.monitoring.agent_search import PINNED_FILTER, filter_agents, search_agents
from synapse2d.swarm import Agent, Roster
from synapse2d.ui.toolkit.text_field import TextField


class SearchState:
    def __init__(self, on_query_edit: Callable[[], None]) -> None:
        self.query_field = TextField(on_query_edit)
        self.filter_name: str | None = None
        self.results: list[Agent] = []
        self.places: list[Place] = []  # listed after `results`
        self.highlighted_index = 0
        self._filter_matches: list[Agent] = []
        self._places_query = ""

    @property
    def row_count(self) -> int:
        return len(self.results) + len(self.places)

    @property
    def highlighted_result(self) -> Agent | None:
        return self.results[self.highlighted_index] if self.highlighted_index < len(self.results) else None

    @property
    def highlighted_place(self) -> Place | None:
        index = self.highlighted_index - len(self.results)
        return self.places[index] if 0 <= index < len(self.places) else None

    @property
    def filtered_token_ids(self) -> frozenset[int] | None:
        """None if no filter is active."""
        return frozenset(agent.token_id for agent in self._filter_matches) if self.filter_name else None

    def toggle_filter(self, filter_name: str) -> None:
        """Also clears the query. Call `update_filter_matches` and `update_results` afterward."""
        self.filter_name = None if filter_name == self.filter_name else filter_name
        self.query_field.set_text()
        self.reset_highlight()

    def reset_highlight(self) -> None:
        self.highlighted_index = 0

    def move_highlight(self, step: int) -> None:
        self.highlighted_index = (self.highlighted_index + step) % max(1, self.row_count)

    def update_filter_matches(self, roster: Roster, pinned_token_ids: Collection[int]) -> None:
        filter_name = self.filter_name
        self._filter_matches = filter_agents(roster, filter_name, pinned_token_ids) if filter_name else []

    def update_places(self, city: City, origin: tuple[float, float]) -> None:
        """List the query's places, nearest to `origin` first. The order holds until the query changes."""
        if (query := self.query_field.text) != self._places_query:
            self._places_query = query
            self.places = find_places(city, query, origin)

    def update_results(
        self, roster: Roster, pinned_token_ids: Collection[int], nicknames: Mapping[int, str]
    ) -> None:
        """List the query's matches, or else the filter's matches, or else the pinned agents."""
        if self.query_field.text.strip():
            self.results = search_agents(roster, nicknames, self.query_field.text)
        elif self.filter_name:
            self.results = self._filter_matches
        else:
            self.results = filter_agents(roster, PINNED_FILTER, pinned_token_ids)
        self.highlighted_index = max(0, min(self.highlighted_index, self.row_count - 1))
