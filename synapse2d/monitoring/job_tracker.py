"""Merges the graph of one job with the events of each poll, which can be newer but list few steps."""

from typing import NamedTuple

from synapse2d.swarm import Roster
from synapse2d.swarm.failure_reasons import describe_failure
from synapse2d.swarm.report_model import JobGraph

_FINAL_JOB_STATES = "completed", "blocked", "cancelled", "failed"


class JobStep(NamedTuple):
    timestamp_ms: int
    role: str
    name: str | None
    state: str
    token_id: int | None
    reason: str | None = None  # a lowercase clause


class JobTracker:
    """While `preferred_token_id` works on the job, it is the assignee, even if other agents do too."""

    def __init__(self, job_id: str, roster: Roster, preferred_token_id: int | None = None) -> None:
        self.job_id = job_id
        self.objective: str | None = None
        self.outcome: str | None = None  # such as "completed" or "blocked"; None until the job ends
        self.outcome_reason: str | None = None
        self.graph: JobGraph | None = None  # None until the service has given it
        self._preferred_token_id = preferred_token_id
        self._steps: dict[tuple[str, str | None], JobStep] = {}  # by role and name
        self.apply_roster(roster)

    @property
    def steps(self) -> list[JobStep]:
        """The steps in order of discovery, with the reviews last."""
        return sorted(self._steps.values(), key=lambda step: step.role == "review")

    def apply_roster(self, roster: Roster) -> None:
        for event in reversed(roster.events):
            if event.job_id != self.job_id:
                continue
            self.objective = event.objective or self.objective
            if event.kind == "done":
                self.outcome = event.state or "ended"
                self.outcome_reason = describe_failure(event.reason) or self.outcome_reason
            elif event.kind == "node" and event.state:
                role = event.role or "work"
                reason = describe_failure(event.reason)
                self._merge_step(JobStep(event.at, role, event.step, event.state, event.token_id, reason))
        for agent in roster.agents.values():
            if (work := agent.latest_work) and work.job_id == self.job_id:
                self.objective = self.objective or work.objective
                self._merge_step(JobStep(work.at, work.role, work.step, work.state, agent.token_id))
        if step := self._get_preferred_step(roster):
            self._steps[step.role, step.name] = step

    def apply_graph(self, graph: JobGraph) -> None:
        if graph == self.graph:
            return
        self.graph = graph
        self.objective = self.objective or graph.objective
        if graph.state in _FINAL_JOB_STATES:
            self.outcome = graph.state
            self.outcome_reason = describe_failure(graph.blocked_reason) or self.outcome_reason
        for node in graph.nodes:
            role, timestamp_ms = node.role or "work", node.updated_ms or 0
            self._merge_step(JobStep(timestamp_ms, role, node.key, node.state, node.token_id, node.reason))

    def list_dependencies(self) -> list[list[int]]:
        """Return the indices in `steps` that each step depends on. Only the graph can give them."""
        steps = self.steps
        indices = {step.name: index for index, step in enumerate(steps)}
        keys = {node.key: node.depends_on for node in self.graph.nodes} if self.graph else {}
        return [[indices[key] for key in keys.get(step.name or "", ()) if key in indices] for step in steps]

    def get_assignee(self, roster: Roster) -> int | None:
        """Return the token ID of the agent that works on the job, or else of the last one that did."""
        if self._get_preferred_step(roster):
            return self._preferred_token_id
        steps = [step for step in self._steps.values() if step.token_id in roster.agents]
        if not steps:
            return None
        return max(steps, key=lambda step: (step.state == "working", step.timestamp_ms)).token_id

    def _merge_step(self, step: JobStep) -> None:
        previous = self._steps.get((step.role, step.name), step)
        if step.timestamp_ms >= previous.timestamp_ms:
            token_id = previous.token_id if step.token_id is None else step.token_id
            reason = step.reason or (previous.reason if previous.state == step.state else None)
            self._steps[step.role, step.name] = step._replace(token_id=token_id, reason=reason)
        elif step.state == previous.state and not previous.reason:
            self._steps[step.role, step.name] = previous._replace(reason=step.reason)

    def _get_preferred_step(self, roster: Roster) -> JobStep | None:
        """Return the preferred agent's unfinished step of this job."""
        token_id = self._preferred_token_id
        agent = None if token_id is None else roster.agents.get(token_id)
        work = agent.current_work if agent else None
        if not work or work.job_id != self.job_id:
            return None
        return JobStep(work.at, work.role, work.step, work.state, token_id)
