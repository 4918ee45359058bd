import av
import numpy as np
import pytest
from PIL import Image

from synapse2d.app import cli
from synapse2d.monitoring.seat_history import SeatHistory
from synapse2d.recording.card import export, group_layout
from synapse2d.recording.card.agent_layout import format_rank_tag, summarize_trend
from synapse2d.recording.card.content import build_card_content
from synapse2d.recording.card.figure import LOOP_SECONDS
from synapse2d.recording.card.painter import CARD_WIDTH, Painter
from synapse2d.recording.card.renderer import CardRenderer
from synapse2d.storage.profile import Profile
from synapse2d.swarm import Agent, Feed, Roster, Stats, open_feed, rank, ranking
from synapse2d.theme import DEFAULT_THEME

SOURCE = "demo:40"


def build_content(feed, token_ids):
    profile = Profile.load()
    return build_card_content(feed, profile, SeatHistory(feed, profile), token_ids)


def run_card(*arguments):
    return cli.main(["card", *map(str, arguments), "--source", SOURCE])


@pytest.fixture
def drawn_texts(monkeypatch):
    texts = []
    draw_text = Painter.draw_text

    def record_text(painter, text, *arguments, **options):
        texts.append(text)
        return draw_text(painter, text, *arguments, **options)

    monkeypatch.setattr(Painter, "draw_text", record_text)
    return texts


def test_card_shows_the_roster_figures_within_max_size(tmp_path, drawn_texts):
    feed, profile = open_feed(SOURCE), Profile.load()
    agent = ranking(feed.roster)[2]
    profile.set_nickname(feed.origin, feed.roster, agent.token_id, "Marigold")
    profile.flush()
    path = tmp_path / "card.jpg"
    assert run_card(path, "marigold", "--max-size", "60kB") == 0
    assert path.stat().st_size <= 60_000
    with Image.open(path) as image:
        assert image.size == (1200, 675)
    expected_texts = {"Marigold", "DEMO", f"{agent.stats.accepted:,}", str(rank(feed.roster, agent.token_id))}
    assert expected_texts <= set(drawn_texts)
    assert any(agent.label in text for text in drawn_texts)
    assert any("invented swarm, as of" in text for text in drawn_texts)


def test_default_card_shows_only_the_twelve_best_pins(tmp_path, drawn_texts, capsys):
    feed, profile = open_feed(SOURCE), Profile.load()
    pinned_agents = ranking(feed.roster)[5:19]
    profile.pin_agents(feed.origin, feed.roster, [agent.token_id for agent in pinned_agents])
    profile.flush()
    assert run_card(tmp_path / "card.png") == 0
    labels = {agent.label for agent in feed.roster.agents.values()}
    assert labels & set(drawn_texts) == {agent.label for agent in pinned_agents[:12]}
    assert "12 best ranked of your 14" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["card.png"], "No agent is pinned"),
        (["card.bmp", "seat:1"], "must end in"),
        (["card.png", "seat:999"], "no agent seat:999"),
        (["card.png", *(f"seat:{index}" for index in range(13))], "from 1 to 12 agents, not 13"),
    ],
)
def test_invalid_arguments_write_no_file(tmp_path, capsys, arguments, message):
    assert run_card(tmp_path / arguments[0], *arguments[1:]) == 1
    assert message in capsys.readouterr().err
    assert not list(tmp_path.glob("card*"))


def test_loop_is_periodic_and_moves_only_the_agent(tmp_path, monkeypatch):
    content = build_content(open_feed(SOURCE), [3])
    renderer = CardRenderer(content, DEFAULT_THEME)
    first, middle, last = (np.asarray(renderer.render_frame(time), int) for time in (0, 2, LOOP_SECONDS))
    assert np.abs(first - last).mean() < 0.01
    changed_columns = np.flatnonzero((first != middle).any((0, 2)))
    assert changed_columns.min() > 660
    monkeypatch.setattr(export, "LOOP_FPS", 1)
    monkeypatch.setattr(export, "CardRenderer", lambda *_: renderer)
    export.save_card(tmp_path / "card.mp4", content, DEFAULT_THEME)
    with av.open(tmp_path / "card.mp4") as container:
        assert [(frame.width, frame.height) for frame in container.decode(video=0)] == [(1200, 676)] * 3


def test_unknown_counters_are_dashes_and_the_path_is_private():
    agents = {
        1: Agent(1, "7", "idle", Stats(accepted=3), stale_counters=("accepted",)),
        2: Agent(2, "8", "idle", Stats(accepted=5)),
    }
    feed = Feed(Roster(0, agents), source="/private/swarm.json")
    content = build_content(feed, [1, 2])
    assert [value for value, _ in group_layout.list_totals(content)] == ["–", "–", "1"]
    assert content.provenance == "Data from a saved file, as of 1970-01-01 00:00 UTC"
    assert summarize_trend(build_content(feed, [1]).trend) == ("Latest activity", "")


@pytest.mark.parametrize(("token_id", "expected"), [(0, "TOP 1%"), (2, "TOP 2%"), (3, None), (199, None)])
def test_rank_tag_never_overstates_the_rank(token_id, expected):
    counts = [9, 8, 7, *[1] * 196, None]
    agents = {index: Agent(index, None, "idle", Stats(accepted=count)) for index, count in enumerate(counts)}
    assert format_rank_tag(agents[token_id], Roster(0, agents)) == expected


@pytest.mark.parametrize("agent_count", range(2, 13))
def test_group_placements_leave_space_for_name_labels(agent_count):
    placements = group_layout.compute_placements(agent_count)
    assert all(100 < placement.x < CARD_WIDTH - 100 for placement in placements)
    for y in {placement.y for placement in placements}:
        assert all(np.diff([placement.x for placement in placements if placement.y == y]) >= 164)
