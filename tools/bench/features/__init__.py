"""CPU time of each feature but the frame loop, on a small and a large input."""
