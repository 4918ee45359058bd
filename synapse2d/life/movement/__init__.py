"""Steering, collision, neighbor search and visit history."""
