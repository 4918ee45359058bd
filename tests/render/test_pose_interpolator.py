import numpy as np
import pytest

from synapse2d.render.city.pose_interpolator import PoseInterpolator
from synapse2d.render.city.sprite_instances import COLUMN_COUNT, SKELETAL_REGION


@pytest.mark.parametrize(("fps", "max_pose_count"), [(30, 60), (60, 50), (144, 60)])
def test_rows_follow_the_pose_and_never_blend_two_images(fps, max_pose_count):
    posed_times = []

    def build_rows(time):
        posed_times.append(time)
        rows = np.full((3, COLUMN_COUNT), time, np.float32)
        rows[:, SKELETAL_REGION] = time > 0.52
        return rows

    interpolator = PoseInterpolator()
    times = [*np.arange(fps) / fps, *(5 + np.arange(fps) / fps)]
    actual = [interpolator.get_rows(time, build_rows) for time in times]
    assert len(posed_times) <= max_pose_count
    np.testing.assert_allclose(actual, [build_rows(time) for time in times], atol=1e-5)
