"""Pinning agents and setting their nicknames."""

import json

import pytest
from pyglet.window import key

from synapse2d.storage.profile import Profile
from synapse2d.swarm import UnknownAgent, find_agent, open_feed
from tests.loopback import WALLET, snapshot
from tests.support.hud_queries import get_panel_text


def type_nickname(hud, token_id, nickname):
    hud.session.select_agent(token_id)
    hud.on_key_press(key.N, 0)
    for character in "n" + nickname:  # the N key also sends a text event
        hud.on_text(character)
    hud.on_key_press(key.ENTER, 0)


def toggle_pin(hud, token_id):
    hud.session.select_agent(token_id)
    hud.on_key_press(key.P, 0)


def test_nickname_is_truncated_to_max_length(hud):
    type_nickname(hud, 1, "Wowzers Mr Wigglesworth the Third")
    assert hud.session.nicknames == {1: "Wowzers Mr Wigglesworth"}


def test_nickname_prefix_does_not_identify_an_agent(hud):
    type_nickname(hud, 1, "Wowzers")
    with pytest.raises(UnknownAgent, match="nickname"):
        find_agent(hud.session.roster, "Wowzer", hud.session.nicknames)


def test_pinning_again_restores_nickname(hud):
    type_nickname(hud, 1, "Ada")
    toggle_pin(hud, 1)
    toggle_pin(hud, 1)
    hud.state.profile.flush()
    assert "Ada, is back" in hud.state.toasts.visible[-1].text
    assert Profile.load().get_nicknames(hud.state.origin) == {1: "Ada"}


def test_pinning_again_does_not_restore_nickname_of_another_agent(hud):
    type_nickname(hud, 1, "Ada")
    toggle_pin(hud, 1)
    type_nickname(hud, 2, "ada")
    toggle_pin(hud, 1)
    assert hud.session.pinned_token_ids == {1, 2}
    assert hud.session.nicknames == {2: "ada"}


@pytest.mark.parametrize(
    ("owners", "expected_message", "expected_token_id"),
    [
        ([], "lists no owners", None),
        (["0x" + "1" * 40], "no seat for that wallet", None),
        ([None] * 39 + [WALLET], "Pinned 1 seat", 39),
    ],
)
def test_enter_after_wallet_address_selects_only_its_seat(
    open_hud, tmp_path, owners, expected_message, expected_token_id
):
    (tmp_path / "swarm.json").write_text(json.dumps(snapshot(40, owners=owners)))
    hud = open_hud(open_feed(str(tmp_path / "swarm.json")))
    hud.state.profile.pin_agents(hud.state.origin, hud.session.roster, range(30))
    hud.follow_first_pin()
    hud.on_text("/")
    hud.on_text(WALLET)
    hud.on_key_press(key.ENTER, 0)
    assert expected_message in get_panel_text(hud, "Messages")
    assert hud.session.selection.selected_token_id == expected_token_id
    assert WALLET[2:8] not in hud.state.search.query_field.text
