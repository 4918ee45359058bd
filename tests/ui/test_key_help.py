import pytest

from synapse2d.graphics import fonts
from synapse2d.theme import DEFAULT_THEME
from synapse2d.ui.key_bindings import HELP_TAB_GROUPS, get_help_sections
from tests.support.hud_queries import apply_layout, get_panel, get_panel_text, resize_hud

DESCRIPTION_COLUMN_WIDTH = 252
HELP_ROWS = [row for rows in get_help_sections().values() for row in rows]


@pytest.mark.parametrize("size", [(1366, 768), (900, 600), (540, 960)])
def test_tabs_list_every_key_without_scroll_bar(hud, size):
    resize_hud(hud, *size, 1)
    hud.on_text("?")
    apply_layout(hud, 0.25)
    panel, control_names = get_panel(hud, "Keys"), []
    for tab_name in HELP_TAB_GROUPS:
        panel.find_control(f"tab {tab_name}").action()
        hud.state.invalidate()
        apply_layout(hud, 0.25)
        assert panel.find_control("scroll") is None, tab_name
        control_names += get_panel_text(hud, "Keys").split(" | ")
    assert {f"{row.keys}: {row.description}" for row in HELP_ROWS} <= set(control_names)


def test_no_description_is_truncated():
    font_size = DEFAULT_THEME.font_sizes.body
    for row in HELP_ROWS:
        assert fonts.truncate_text(row.description, DESCRIPTION_COLUMN_WIDTH, font_size) == row.description
