"""State derived from swarm updates: the event log, job tracking, search, health alerts and history."""
