import av
import numpy as np
import pytest
from msgspec.structs import replace

from synapse2d.app.ambient_mode import AmbientMode
from synapse2d.app.options import WindowOptions
from synapse2d.recording.formats import Clip, StreamInfo
from synapse2d.recording.frame_renderer import FrameRenderer
from synapse2d.recording.output import save_media
from synapse2d.recording.soundtrack import Soundtrack
from synapse2d.recording.timeline import RecordingOptions, Timeline
from synapse2d.swarm import Change, Event, Update
from synapse2d.theme import DEFAULT_THEME
from synapse2d.ui.captions import CaptionController
from tests.support.demo_session import create_demo_session, queue_update

SIZE = 320, 180
FPS = 10
DURATION_SECONDS = 5


@pytest.fixture
def session(city):
    """A session whose feed is silent, and whose camera shows agent 3."""
    session = create_demo_session(city, 20, SIZE)
    session.feed.advance = lambda time: None
    session.follow_agent(3)
    session.camera.finish_flight()
    return session


def advance_session(session, observer, seconds):
    for _ in range(round(seconds * FPS)):
        session.advance(1 / FPS)
        observer.update(1 / FPS)


def find_offscreen_token_id(session):
    def get_distance(token_id):
        return abs(session.camera.world_to_screen(*session.get_position(token_id))[0])

    token_id = max(session.roster.agents, key=get_distance)
    assert get_distance(token_id) > 3 * SIZE[0]
    return token_id


def test_only_visible_events_get_a_caption_which_expires(session):
    controller = CaptionController(session, DEFAULT_THEME.ui)
    changes = (
        Change("accepted", 3, step="build_website", delay=1),
        Change("rejected", find_offscreen_token_id(session)),
        Change("posted"),
    )
    queue_update(session, Update(session.roster, changes))
    advance_session(session, controller, 0.5)
    assert session.captions == ()
    advance_session(session, controller, 1)
    expected_text = f"{session.roster.agents[3].label} had work accepted: build website"
    assert [caption.text for caption in session.captions] == [expected_text]
    advance_session(session, controller, 5)
    assert session.captions == ()


def test_job_event_gets_a_caption_if_an_agent_of_its_job_is_visible(session):
    controller = CaptionController(session, DEFAULT_THEME.ui)
    events = Event("node", 0, 3, "near"), Event("node", 0, find_offscreen_token_id(session), "far")
    changes = Change("posted", job_id="near"), Change("blocked", job_id="far"), Change("done", job_id="near")
    queue_update(session, Update(replace(session.roster, events=events), changes))
    advance_session(session, controller, 0.5)
    assert [caption.text for caption in session.captions] == ["A job was posted", "A job ended"]


def test_loop_captions_repeat_with_the_period(city):
    session = create_demo_session(city, 100, SIZE)
    session.show_view("overview", instant=True)
    timeline = Timeline(session, RecordingOptions(DURATION_SECONDS * FPS, FPS, is_loop=True))
    controller = CaptionController(timeline.session, DEFAULT_THEME.ui)
    frame_count = timeline.options.frame_count
    captions = []
    for _ in range(timeline.lead_in_frame_count + frame_count):
        timeline.advance()
        controller.update(1 / FPS)
        captions.append(timeline.session.captions)
    assert any(captions[-frame_count:])
    assert captions[-frame_count:] == captions[-2 * frame_count : -frame_count]


def test_caption_is_drawn_at_the_bottom(ctx, session):
    queue_update(session, Update(session.roster, (Change("failed", 3, step="x" * 300),)))
    renderer = FrameRenderer(ctx, Timeline(session, RecordingOptions(1, FPS)), SIZE, "low", DEFAULT_THEME)
    (pixels,) = renderer.generate_frames([CaptionController(session, DEFAULT_THEME.ui)])
    dot_color = np.round(255 * np.array(DEFAULT_THEME.ui.error))
    assert (np.abs(pixels[-40:, : SIZE[0] // 4, :3] - dot_color).max(2) <= 2).any()


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_audio_has_the_chime_and_no_click_at_the_loop_point(session, tmp_path, suffix):
    soundtrack = Soundtrack(session, DURATION_SECONDS, lead_in_seconds=0)
    changes = Change("accepted", 3, delay=2), Change("accepted", 3, delay=4.6)  # the end cuts the second
    queue_update(session, Update(session.roster, changes))

    def generate_frames():
        for _ in range(DURATION_SECONDS * FPS):
            yield np.zeros((64, 64, 4), np.uint8)
            advance_session(session, soundtrack, 1 / FPS)

    path = tmp_path / f"output{suffix}"
    save_media(path, Clip(generate_frames(), StreamInfo((64, 64), FPS), soundtrack))
    with av.open(str(path)) as container:
        rate_hz = container.streams.audio[0].codec_context.sample_rate
        samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    assert len(samples) / rate_hz == pytest.approx(DURATION_SECONDS, abs=0.025)
    steps = np.abs(np.diff(samples))
    chord_step = steps[rate_hz : 2 * rate_hz].max()
    assert steps[round(2.1 * rate_hz) : round(2.5 * rate_hz)].max() > 2 * chord_step > 0
    joined_samples = np.concatenate((samples[-rate_hz // 50 :], samples[: rate_hz // 50]))
    assert np.abs(np.diff(joined_samples)).max() < chord_step


def test_sound_in_an_animated_image_is_an_error(run_cli):
    result = run_cli("record", "output.gif", "--sound")
    assert result.returncode == 1
    assert ".mp4 or .webm" in result.stderr


@pytest.mark.parametrize("shows_captions", [False, True])
def test_ambient_mode_shows_captions_until_it_stops(session, shows_captions):
    options = WindowOptions(followed_id="seat:3", shows_captions=shows_captions)
    ambient_mode = AmbientMode(session, options, DEFAULT_THEME.ui)
    ambient_mode.start()
    queue_update(session, Update(session.roster, (Change("accepted", 3),)))
    advance_session(session, ambient_mode, 0.5)
    assert len(session.captions) == shows_captions
    ambient_mode.stop()
    assert session.captions == ()
