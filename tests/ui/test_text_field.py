from synapse2d.ui.toolkit.text_field import TextField
from tests.loopback import WALLET


def test_wallet_address_is_masked_while_it_is_typed():
    field = TextField()
    for character in WALLET:
        field.insert_text(character)
        assert field.masked_text.rstrip("•") in ("0", "0x")


def test_edits_apply_at_the_caret():
    field = TextField()
    field.set_text("old")
    field.insert_text("A\tdxa\x00")
    field.move_caret(-1)
    field.delete_text(-1)
    field.move_caret(-1)
    field.move_caret(-1)
    field.delete_text(1)
    assert field.text == "Ada"


def test_backspace_deletes_a_whole_emoji_sequence():
    field = TextField()
    field.insert_text("a👨\u200d👩\u200d👧")
    field.delete_text(-1)
    assert field.text == "a"


def test_consecutive_typing_is_one_undo_step():
    field = TextField()
    field.set_text("old")
    for character in "new":
        field.insert_text(character)
    field.undo_edit()
    assert field.selected_text == "old"
    field.redo_edit()
    assert field.text == "new"
