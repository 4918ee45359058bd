"""The deferred images of a list."""

from synapse2d.rig.portrait import render_portrait
from synapse2d.ui.state import LEADERBOARD_DIALOG
from tests.support.hud_queries import apply_layout, get_panel


def test_list_creates_a_few_portraits_per_frame_until_each_row_has_one(hud):
    render_portrait.cache_clear()
    hud.state.open_dialog(LEADERBOARD_DIALOG)
    portrait_counts = []
    for _ in range(8):
        apply_layout(hud, 1 / 60)
        portrait_counts.append(render_portrait.cache_info().misses)
    row_count = sum(control.is_list_row for control in get_panel(hud, LEADERBOARD_DIALOG).controls)
    assert portrait_counts[:2] == [2, 4]
    assert portrait_counts[-1] == row_count
