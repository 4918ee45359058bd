from msgspec.structs import replace

from synapse2d.city.structures import BUDS_PER_ROOT
from synapse2d.life import World
from synapse2d.life.frame import seconds_to_ticks
from synapse2d.life.loop import LoopWorld
from synapse2d.life.tree_buds import CLIMB_SECONDS, DISPLAY_LAG_SECONDS, LIT_SECONDS, BudAllocator
from synapse2d.swarm.model import Agent, Change, Event, Roster, Update

ROSTER = Roster(1_000_000, {token_id: Agent(token_id, str(token_id), "online") for token_id in range(3)})


def create_roster(*ages_seconds, state="accepted"):
    events = tuple(Event("node", ROSTER.at - 1000 * age, 0, f"job{age}", state=state) for age in ages_seconds)
    return replace(ROSTER, events=events)


def test_city_opens_with_a_bud_for_each_step_accepted_in_the_last_minute(city):
    buds = World(city, create_roster(5, 40, 61, 300)).frame.buds
    assert sorted(round(bud.end - DISPLAY_LAG_SECONDS) for bud in buds) == [20, 55]
    assert not World(city, create_roster(5, state="failed")).frame.buds


def test_bud_count_holds_until_the_first_poll_lights_new_buds(city):
    world = World(city, create_roster(*range(0, 60, 3)))
    for _ in range(seconds_to_ticks(DISPLAY_LAG_SECONDS)):
        world.step()
    assert len(world.frame.buds) == 20


def test_accepted_step_sends_a_pulse_to_a_root_and_lights_one_bud_for_a_minute(city):
    world = World(city, ROSTER)
    world.apply(Update(ROSTER, (Change("accepted", 0), Change("rejected", 1), Change("done", job_id="job"))))
    world.step()
    (bud,) = world.frame.buds
    pulse = world.frame.pulses[0]
    root = city.tree_roots[bud.bud_index // BUDS_PER_ROOT]
    assert abs(complex(*pulse.path[-1, :2]) - complex(root.x, root.y)) < 1e-3
    assert bud.start == pulse.end
    assert round(bud.end - bud.start, 3) == CLIMB_SECONDS + LIT_SECONDS
    for _ in range(seconds_to_ticks(bud.end)):
        world.step()
    assert not world.frame.buds


def test_root_reuses_no_bud_until_all_have_been_lit():
    allocator = BudAllocator()
    indices = {allocator.create_bud(2, 0).bud_index for _ in range(BUDS_PER_ROOT)}
    assert indices == set(range(2 * BUDS_PER_ROOT, 3 * BUDS_PER_ROOT))


def test_loop_keeps_the_buds_of_its_snapshot_lit(city):
    loop = LoopWorld(World(city, create_roster(5, 40, 58, 300)), 6)
    for _ in range(seconds_to_ticks(loop.period)):
        loop.step()
        assert sum(bud.end - bud.start > LIT_SECONDS for bud in loop.frame.buds) == 3
