import pytest

from synapse2d.monitoring.job_tracker import JobTracker
from synapse2d.swarm import Agent, Event, Roster

AGENTS = {token_id: Agent(token_id, str(500 + token_id), "idle") for token_id in (3, 5)}
FINAL_ROSTER = Roster(4, AGENTS, events=(Event("done", 4, job_id="job", state="completed"),))


def make_step_event(timestamp_ms, token_id, role, state):
    return Event("node", timestamp_ms, token_id, "job", role, f"{role}_site", state)


@pytest.fixture
def completed_job():
    job = JobTracker("job", Roster(1, AGENTS, events=(make_step_event(1, 3, "implement", "working"),)))
    events = make_step_event(3, 5, "review", "working"), make_step_event(2, None, "implement", "accepted")
    job.apply_roster(Roster(2, AGENTS, events=events))
    job.apply_roster(FINAL_ROSTER)
    return job


def test_steps_are_retained_after_their_events_expire(completed_job):
    assert [(step.token_id, step.state) for step in completed_job.steps] == [(3, "accepted"), (5, "working")]


def test_assignee_is_agent_of_latest_step(completed_job):
    assert completed_job.get_assignee(FINAL_ROSTER) == 5


def test_done_event_sets_outcome(completed_job):
    assert completed_job.outcome == "completed"
