"""The widget toolkit: panels, widgets, layout and compositing."""
