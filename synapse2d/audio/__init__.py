"""Sound synthesis and the playback process."""
