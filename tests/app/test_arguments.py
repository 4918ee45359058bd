import pytest

from synapse2d.app.arguments import parse_size


@pytest.mark.parametrize(
    ("text", "expected"), [("1080p", (1920, 1080)), ("4k", (3840, 2160)), ("4K", (3840, 2160))]
)
def test_size_accepts_resolution_names(text, expected):
    assert parse_size(text) == expected
