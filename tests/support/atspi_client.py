"""An AT-SPI client for the system's Python. For each line on stdin, it prints the tree's nodes as JSON.

A line may be `click NAME` or `focus NAME`, which first performs that action on the named node.
"""

import json
import sys

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, GLib  # noqa: E402


def walk_tree(node):
    if node is not None:
        yield node
        for index in range(node.get_child_count()):
            yield from walk_tree(node.get_child_at_index(index))


def handle_command(command):
    action, _, name = command.partition(" ")
    desktop = Atspi.get_desktop(0)
    desktop.clear_cache()
    nodes = list(walk_tree(desktop))
    if name:
        target = next(node for node in nodes if node.get_name() == name and node.get_action_iface())
        if action == "click":
            target.do_action(0)
        else:
            target.grab_focus()
    return [
        [node.get_role_name(), node.get_name(), node.get_state_set().contains(Atspi.StateType.FOCUSED)]
        for node in nodes
    ]


for line in sys.stdin:
    try:
        print(json.dumps(handle_command(line.strip())), flush=True)
    except GLib.Error:  # a node was removed during the traversal
        print("[]", flush=True)
