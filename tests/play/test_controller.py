import pytest
from msgspec.structs import replace

from synapse2d.city.places import PLACE_KINDS, TREE, find_places, list_prop_places
from synapse2d.life.activities import ACTIVITIES
from synapse2d.life.appearance import HATS
from synapse2d.life.traits import Traits, get_strongest_trait
from synapse2d.play import reply_lines
from synapse2d.play.clues import RARE_TRAITS
from synapse2d.play.hats import HAT_SPECS, count_rare_traits
from synapse2d.play.moment_watcher import CLOSE_SCALE
from synapse2d.play.moments import MOMENT_SPECS, MOMENTS
from synapse2d.play.replies import classify_record
from synapse2d.play.scene import Scene
from synapse2d.play.suggestions import list_suggestions
from synapse2d.storage.progress import Journal
from synapse2d.swarm import Agent, Update
from synapse2d.swarm.model import Change, Stats
from tests.support.demo_session import queue_update


def test_replies_follow_personality_activity_and_record(start_game):
    game = start_game()
    texts = set()
    for token_id in range(30):
        game.select_agent(token_id)
        character = game.session.world.state.characters[token_id]
        game.play.answer_gaze("wave_back")
        if game.session.selected_gaze.is_worried:
            assert game.play.reply.text in reply_lines.WORRIED_LINES["wave_back"]
            continue
        assert game.play.reply.text in reply_lines.WAVE_LINES[get_strongest_trait(character.agent.token_id)]
        game.play.answer_gaze("ask")
        record_lines = reply_lines.RECORD_LINES | {
            "steady": reply_lines.STEADY_RECORD_LINES[get_strongest_trait(character.agent.token_id)]
        }
        record_line = record_lines[classify_record(character.agent, character.is_in_top_decile)]
        assert game.play.reply.cites_record and game.play.reply.text.endswith(record_line)
        texts.add(game.play.reply.text)
    assert len(texts) > 5


def test_every_activity_and_temperament_has_lines():
    assert set(ACTIVITIES) <= {"roam", *reply_lines.ACTIVITY_LINES}
    for name in "WAVE", "HIGH_FIVE", "REUNION", "MUSING", "ROAM", "STEADY_RECORD":
        assert set(getattr(reply_lines, f"{name}_LINES")) == set(Traits._fields)


@pytest.mark.parametrize(
    ("presence", "stats", "expected"),
    [
        ("working", Stats(9, 9), "working"),
        ("dormant", Stats(9, 9), "dormant"),
        ("idle", Stats(None, None, None, None), "unknown"),
        ("idle", Stats(2, 0, 0, 0, 2), "new"),
        ("online", Stats(47, 1, 0, 46), "struggling"),
        ("online", Stats(10, 9, 1, 0), "steady"),
    ],
)
def test_record_line_is_true(presence, stats, expected):
    assert classify_record(Agent(1, "1", presence, stats), is_in_top_decile=False) == expected


def test_agent_remembers_a_meeting_on_a_later_day(start_game, set_date):
    game = start_game()
    game.select_agent(7)
    assert game.play.reply is None and not game.play.journal.meetings
    game.play.answer_gaze("wave_back")
    set_date("2027-02-01")
    game = start_game()
    game.select_agent(7)
    assert "2" in game.play.reply.text
    game.play.answer_gaze("wave_back")
    game.advance_time(3)
    meeting = start_game().play.journal.meetings[7]
    assert (meeting.first_date, meeting.last_date, meeting.day_count) == ("2027-01-08", "2027-02-01", 2)
    assert "reunion" in game.play.journal.moments


def test_progress_unlocks_hats_for_pinned_agents(start_game):
    assert sorted(spec.name for spec in HAT_SPECS) == sorted(HATS)
    game = start_game()
    origin = game.session.feed.origin
    game.profile.pin_agents(origin, game.session.roster, [1])
    game.play.cycle_hat(1)
    assert game.profile.get_hats(origin) == {}
    for token_id in range(3):
        game.select_agent(token_id)
        game.play.answer_gaze("wave_back")
    assert sum("unlocked the party hat" in message for message in game.messages) == 1
    game.play.cycle_hat(1)
    assert game.profile.get_hats(origin) == {1: "party hat"}
    game.play.cycle_hat(1)
    assert game.profile.get_hats(origin) == {}


def test_selecting_a_rare_agent_collects_its_trait(start_game):
    game = start_game(1100)
    token_ids = {trait.find_first_agent(game.session.roster.agents) for trait in RARE_TRAITS} - {None}
    for token_id in token_ids:
        game.select_agent(token_id)
    assert count_rare_traits(game.play.journal) == len(token_ids)
    assert any("top hat" in message for message in game.messages)


def test_new_swarm_gets_new_searches(start_game):
    game = start_game()
    game.advance_time(0.1)
    roster = game.session.roster
    queue_update(game.session, Update(replace(roster, agents={0: roster.agents[0]}), fresh_start=True))
    game.advance_time(0.5)
    assert [search.token_id for search in game.play.board.open_searches.values()] == [0]


def test_every_moment_can_happen_on_the_demo(start_game):
    """The scene here spans the whole map, so each condition has only to occur somewhere."""
    game = start_game(1100)
    session, watcher = game.session, game.play.watcher
    session.show_view("overview", instant=True)
    session.set_pins([token_id for token_id, agent in session.roster.agents.items() if agent.working_now])
    missing = {spec.name: spec for spec in MOMENT_SPECS if spec.find_subject}
    while missing and session.time < 300:
        session.advance(0.3)
        changes = {kind: watcher.list_changed_agents(kind) for kind in ("accepted", "joined")}
        scene = Scene(session, session.world, 1, changes)
        missing = {name: spec for name, spec in missing.items() if not spec.find_subject(scene)}
    assert not missing


def test_every_suggested_place_exists(city):
    for kind in {spec.place_kind for spec in MOMENT_SPECS} - {None}:
        assert kind in {place.kind for place in find_places(city, PLACE_KINDS[kind].title)}


def test_props_and_tree_give_their_moments(city, start_game):
    game = start_game()
    for place in {place.kind: place for place in list_prop_places(city)}.values():
        game.session.camera.jump_to(place.x, place.y, 10)
        game.play.use_prop(place)
        game.advance_time(1.5)
    game.session.fly_to_position(0, 0, 10)
    game.advance_time(3)
    assert set(game.play.journal.moments) == {"fountain", "bell", "core", "lantern", TREE}


def test_moment_is_not_recorded_after_the_camera_has_left(city, start_game):
    game = start_game()
    fountain = find_places(city, "fountain")[0]
    game.play.use_prop(fountain)
    game.session.camera.jump_to(fountain.x + 100, fountain.y)
    game.advance_time(2)
    assert "fountain" not in game.play.journal.moments


def test_selecting_a_new_seat_gives_the_arrival(start_game):
    game = start_game()
    roster = game.session.roster
    agents = {**roster.agents, 999: Agent(999, "9", "online")}
    game.session.show_view("overview", instant=True)
    queue_update(game.session, Update(replace(roster, agents=agents), (Change("joined", 999),)))
    game.advance_time(1)
    game.select_agent(999)
    game.advance_time(3)
    assert game.play.journal.moments["arrival"].caption.startswith("#9,")


def test_common_moment_needs_a_close_view(start_game):
    game = start_game(600)
    session = game.session
    sleeper = next(item for item in session.world.state.characters.values() if item.location.kind == "pod")
    session.camera.jump_to(sleeper.position.real, sleeper.position.imag, CLOSE_SCALE - 1)
    game.advance_time(1)
    assert "sleep" not in game.play.journal.moments
    session.camera.set_scale(3 * CLOSE_SCALE)
    game.advance_time(1)
    assert "Rest pods" in game.play.journal.moments["sleep"].caption


def test_cheer_without_a_reported_acceptance_is_no_moment(start_game):
    game = start_game()
    queue_update(game.session, Update(game.session.roster))
    token_id = next(key for key, item in game.session.world.state.characters.items() if item.is_interruptible)
    game.session.follow_agent(token_id)
    game.session.camera.finish_flight()
    game.session.world.queue_cheer(token_id)
    game.advance_time(1.5)
    assert game.session.world.state.characters[token_id].last_cheer_time > 0
    assert "acceptance" not in game.play.journal.moments


def test_complete_journal_still_has_a_suggestion(start_game):
    roster = start_game(5).session.roster
    assert len(list_suggestions(Journal(), roster)) > len(MOMENTS)
    assert [item.title for item in list_suggestions(Journal(moments=dict(MOMENTS)), roster)] == ["Say hello"]
