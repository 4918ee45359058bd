"""The base class of the city's panels."""

from synapse2d.core.color import Color
from synapse2d.theme import Theme
from synapse2d.ui.state import UiState
from synapse2d.ui.toolkit.panel import Panel
lazy from synapse2d.render.city.renderer import CityRenderer


class HudPanel(Panel):
    """A panel that reads the UI state. By default it is rebuilt whenever that state's revision changes."""

    def __init__(self, state: UiState, renderer: CityRenderer, theme: Theme) -> None:
        super().__init__(renderer.ctx, state.focus, theme)
        self.state = state
        self.session = state.session
        self.selection = state.session.selection
        self.renderer = renderer

    def get_cache_key(self) -> object:
        return self.state.revision

    def get_name_color(self, token_id: int | None) -> Color:
        return self.colors.pinned if token_id in self.state.pins else self.colors.text
