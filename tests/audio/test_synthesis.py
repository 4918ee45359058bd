from typing import get_args

import numpy as np
import pytest

from synapse2d.audio.synthesis import synthesize_ambient_loop, synthesize_chime
from synapse2d.swarm import ChangeKind

CHANGE_KINDS = get_args(ChangeKind.__value__)


def test_each_change_kind_has_a_distinct_chime():
    assert len({synthesize_chime(kind).tobytes() for kind in CHANGE_KINDS}) == len(CHANGE_KINDS)


@pytest.mark.parametrize("kind", CHANGE_KINDS)
def test_chime_is_audible_between_silent_endpoints(kind):
    samples = synthesize_chime(kind)
    assert np.abs(samples[[0, -1]]).max() < 20
    assert samples.max() > 4000


def test_ambient_loop_has_no_discontinuity():
    samples = synthesize_ambient_loop().astype(int)
    max_step = np.abs(np.diff(samples)).max()
    assert abs(samples[0] - samples[-1]) <= max_step
    assert max_step < 1000
