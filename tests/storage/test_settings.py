import dataclasses

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from synapse2d.storage.profile import Profile
from synapse2d.storage.settings import SETTING_SPECS, Settings


@pytest.fixture
def settings_path(home_directory):
    home_directory.mkdir()
    return home_directory / "settings.toml"


def save_setting(name, value):
    profile = Profile.load()
    profile.set_setting(name, value)
    profile.flush()
    return profile


def test_saved_setting_is_read_by_next_run():
    save_setting("fps", 30)
    reloaded = Profile.load()
    assert reloaded.settings == Settings(fps=30)
    assert reloaded.warnings == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Labels = "Both"', Settings(labels="both")),
        ('sound = "yes"\nEYES = "No"', Settings(sound=True, eyes=False)),
        ("Reduced-Motion = 1", Settings(reduced_motion=True)),
    ],
)
def test_natural_spellings_are_read(settings_path, text, expected):
    settings_path.write_text(text)
    profile = Profile.load()
    assert (profile.settings, profile.warnings) == (expected, [])


def test_saving_updates_the_key_as_the_user_spelled_it(settings_path):
    settings_path.write_text('Labels = "Both"\n')
    save_setting("labels", "tokenId")
    assert settings_path.read_text() == 'Labels = "tokenId"\n'


def test_new_file_has_a_comment_for_every_setting(home_directory):
    save_setting("fps", 30)
    assert (home_directory / "settings.toml").read_text().count("\n# ") == len(dataclasses.fields(Settings))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_notepad_encodings_are_read_and_comments_are_preserved(settings_path, encoding):
    settings_path.write_bytes('# Zoë’s\r\nfps = 30  # on battery\r\nlabels = "both"\r\n'.encode(encoding))
    assert Profile.load().settings == Settings(fps=30, labels="both")
    save_setting("fps", 15)
    assert settings_path.read_bytes().decode() == '# Zoë’s\r\nfps = 15  # on battery\r\nlabels = "both"\r\n'


def test_invalid_entries_are_reported_and_valid_entries_are_used(settings_path):
    settings_path.write_text('poll = 2\nsound = "On"\nqualty = "low"\nfps = "30"\nscale = nan\n')
    profile = Profile.load()
    assert profile.settings == Settings(sound=True, fps=30)
    assert profile.warnings == [
        "settings.toml: poll must be a number from 10 to 3600 seconds, not 2. Using 30.",
        "settings.toml: there is no setting qualty. Did you mean quality?",
        "settings.toml: scale must be a number from 0.75 to 2, not nan. Using 1.0.",
    ]


@pytest.mark.parametrize(
    "content",
    [b"fps = = 3", b"# caf\xe9\nfps = 30", b"version = 2", b"#" * 70_000],
    ids=["syntax", "encoding", "version", "size"],
)
def test_unreadable_file_is_reported_and_not_overwritten(settings_path, content):
    settings_path.write_bytes(content)
    profile = save_setting("fps", 15)
    assert settings_path.read_bytes() == content
    assert profile.settings.fps == 15
    assert [warning.startswith("Cannot read") for warning in profile.warnings] == [True, True]


def test_override_is_not_saved_and_is_cancelled_by_set_setting():
    profile = Profile.load()
    profile.override_settings(quality="low", fps=20, poll=None)
    profile.set_setting("fps", 120)
    profile.flush()
    assert profile.settings == Settings(quality="low", fps=120)
    assert Profile.load().settings == Settings(fps=120)


def test_external_edit_survives_next_write_and_is_reloaded(settings_path):
    profile = Profile.load()
    settings_path.write_text("poll = 45\n")
    profile.set_setting("sound", True)
    profile.flush()
    assert profile.reload()
    assert profile.settings == Settings(poll=45, sound=True)


def test_setting_applies_in_memory_if_directory_cannot_be_created(home_directory):
    home_directory.write_text("a regular file")
    profile = save_setting("fps", 15)
    assert profile.settings.fps == 15
    assert "lasts until you quit" in profile.warnings[0]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(list(SETTING_SPECS)),
    st.sampled_from(["true", "[1]", "{a=1}", "1979-05-27", "-inf"]) | st.floats().map(repr) | st.text(),
)
def test_any_value_text_yields_a_valid_setting(settings_path, name, value_text):
    settings_path.write_text(f"{name} = {value_text}\n", "utf-8")
    value = getattr(Profile.load().settings, name)
    assert SETTING_SPECS[name].parse_value(value) == value
