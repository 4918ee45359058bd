import av
import numpy as np

from synapse2d.app.cli import main
from synapse2d.recording.time_lapse import TimeLapseOverlay
from synapse2d.swarm.text import HOUR_MS
from tests.support.responses import DAY_POLL_COUNT, DAY_TIMESTAMPS_MS, write_capture


def test_time_lapse_skips_the_gap_and_shows_running_totals(ctx, tmp_path, monkeypatch, capsys):
    states = []
    render_image = TimeLapseOverlay._render_image

    def record_state(overlay, scale):
        states.append((overlay.counts["accepted"], overlay.skipped_ms // HOUR_MS))
        return render_image(overlay, scale)

    monkeypatch.setattr(TimeLapseOverlay, "_render_image", record_state)
    source, path = write_capture(tmp_path / "day.jsonl", DAY_TIMESTAMPS_MS), tmp_path / "day.mp4"
    options = "--speed=14400", "--seconds=5", "--fps=2", "--size=320x180", "--quality=low"
    assert main(["record", str(path), "--source", source, *options]) == 0
    assert "gaps" in capsys.readouterr().err
    assert len(states) == 10  # the clock changes in every frame
    assert states == sorted(states)
    assert states[0] == (0, 0)
    assert states[-1] >= (DAY_POLL_COUNT - 10, 20)
    with av.open(path) as container:
        frame = next(container.decode(video=0)).to_ndarray(format="rgb24")
    assert np.median(frame[45:78, 15:108]) < 40 < frame[47:59, 18:46].max()
