"""Offline frame rendering and video encoding."""
