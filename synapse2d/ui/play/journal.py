"""The journal dialog: its tabs, and the scrolling that its pages share."""

from functools import cached_property

from synapse2d.core.rect import Rect
from synapse2d.graphics.canvas import CanvasColor
from synapse2d.ui.panels.dialog import Dialog
from synapse2d.ui.play.widgets import BUTTON_HEIGHT, add_tabs
from synapse2d.ui.state import JOURNAL_DIALOG
from synapse2d.ui.toolkit.layout import LayoutArea
from synapse2d.ui.toolkit.widget_builder import WidgetBuilder
lazy from synapse2d.ui.play.journal_page import JournalPage, JournalView
lazy from synapse2d.ui.play.moments_page import MomentsPage
lazy from synapse2d.ui.play.portrait_pages import AgentsPage, HatsPage, RareTraitsPage, SearchesPage


class JournalDialog(Dialog):
    name = JOURNAL_DIALOG
    height_limit = 640

    @cached_property
    def _view(self) -> JournalView:
        return JournalView()

    @property
    def border_color(self) -> CanvasColor:
        return *self.colors.simulated, 0.45

    def compute_rect(self, area: LayoutArea) -> Rect:
        if not self.is_open:
            self.state.play.open_journal()
        return super().compute_rect(area)

    def build_content(self, builder: WidgetBuilder) -> float:
        page_classes: dict[str, type[JournalPage]] = {
            "Today": SearchesPage,
            "Moments": MomentsPage,
            "Agents": AgentsPage,
            "Looks": RareTraitsPage,
            "Hats": HatsPage,
        }
        title = "Journal of the demo" if self.state.is_demo else "Journal"
        header = builder.add_title_bar(title, self.state.close_dialog, self.colors.simulated)
        builder.add_tag("PLAY", builder.width - 44, 22, self.colors.simulated, is_right_aligned=True)
        add_tabs(
            builder,
            header.allocate_row(BUTTON_HEIGHT),
            list(page_classes),
            self._view.tab_name,
            self._select_tab,
        )
        stack = self.begin_body(builder, header.y + 8)
        page_classes[self._view.tab_name](builder, stack, self.state, self.theme, self._view).add_content()
        return self.end_body(builder, stack.y + 4)

    def _select_tab(self, name: str) -> None:
        self._view.tab_name = name
        self.scroll_offset = 0
