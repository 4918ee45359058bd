"""Persistent user data: settings, pins, seat history, the journal and arena scores."""
