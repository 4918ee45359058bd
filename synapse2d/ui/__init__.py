"""The user interface: state, input handling, the widget toolkit and the panels."""
