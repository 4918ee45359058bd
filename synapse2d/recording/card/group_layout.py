"""The positions and the text of a group portrait."""

from collections.abc import Iterable, Sequence

from synapse2d.core.rect import Rect
from synapse2d.graphics import fonts
from synapse2d.recording.card.backdrop import BackdropSpec
from synapse2d.recording.card.content import CardContent
from synapse2d.recording.card.figure import WAVES, Placement
from synapse2d.recording.card.painter import CARD_WIDTH, MARGIN, Painter
from synapse2d.swarm.text import format_count, percent
from synapse2d.theme import UiColors, WorldColors

_MAX_ROW_LENGTH = 6
_ROW_WIDTH = 1090
_MAX_PITCH = 280
_MIN_PITCH_UNITS = 1.3  # in a single row, so that heads do not overlap
_SINGLE_ROW_SCALE = 158  # pixels per unit
_SINGLE_ROW_Y = 542
_FRONT_ROW_SCALE, _BACK_ROW_SCALE = 108, 102
_FRONT_ROW_Y, _BACK_ROW_Y = 558, 454
_LABEL_TOP, _BACK_LABEL_TOP = 568, 158
_LABEL_HEIGHT = 48
_LABEL_GAP = 6
_TOTAL_WIDTH = 200


def compute_placements(agent_count: int) -> list[Placement]:
    """Return the placements from left to right. Above _MAX_ROW_LENGTH, every second one is in a back row."""
    has_back_row = agent_count > _MAX_ROW_LENGTH
    pitch = _ROW_WIDTH / (agent_count + 1) if has_back_row else min(_MAX_PITCH, _ROW_WIDTH / agent_count)
    placements = []
    for index in range(agent_count):
        offset = (index - (agent_count - 1) / 2) * pitch
        y, scale = _SINGLE_ROW_Y, min(_SINGLE_ROW_SCALE, pitch / _MIN_PITCH_UNITS)
        if has_back_row:
            y, scale = (_BACK_ROW_Y, _BACK_ROW_SCALE) if index % 2 else (_FRONT_ROW_Y, _FRONT_ROW_SCALE)
        placements.append(Placement(CARD_WIDTH / 2 + offset, y, scale, WAVES[index % len(WAVES)], offset < 0))
    return placements


def compute_backdrop(placements: Sequence[Placement], colors: WorldColors) -> BackdropSpec:
    """Return a backdrop whose platform is under every placement."""
    center_x = CARD_WIDTH / 2
    half_width = center_x - placements[0].x
    if len(placements) > _MAX_ROW_LENGTH:
        center_y, radii = 508, (half_width + 190, 96)
    else:
        center_y, radii = 528, (half_width + 135, 62)
    return BackdropSpec((center_x, center_y), radii, (center_x, 380), (520, 190), colors.violet, colors.cyan)


def list_totals(content: CardContent) -> list[tuple[str, str]]:
    """Return the values and the labels of the group's totals. A total with an unknown term is a dash."""
    agents = [subject.agent for subject in content.agents]
    accepted_count = _sum_counts(agent.stats.accepted for agent in agents)
    judged_count = _sum_counts(agent.judged_count for agent in agents)
    best_rank = min((subject.rank for subject in content.agents if subject.rank), default=None)
    return [
        (format_count(accepted_count), "steps accepted"),
        (percent((accepted_count or 0) / judged_count) if judged_count else "–", "of judged steps"),
        (format_count(best_rank), f"best rank in {len(content.roster.agents):,}"),
    ]


def draw_group_text(
    painter: Painter, content: CardContent, placements: Sequence[Placement], colors: UiColors
) -> None:
    painter.draw_text(f"{len(placements)} agents", (MARGIN - 2, 138), colors.text, 54, "bold")
    total_colors = colors.pinned, colors.success, colors.real
    for index, ((value, label), color) in enumerate(zip(list_totals(content), total_colors, strict=True)):
        x = CARD_WIDTH - MARGIN - (2 - index) * _TOTAL_WIDTH
        painter.draw_text(
            value, (x, 98), color, 52, "bold", align="right", max_width=_TOTAL_WIDTH - 16, min_size=16
        )
        painter.draw_text(label, (x, 128), colors.text, 18, align="right")
    next_in_row = next(placement for placement in placements[1:] if placement.y == placements[0].y)
    max_label_width = next_in_row.x - placements[0].x - _LABEL_GAP
    for subject, placement in zip(content.agents, placements, strict=True):
        top = _BACK_LABEL_TOP if placement.y == _BACK_ROW_Y else _LABEL_TOP
        prefix = subject.agent.label if subject.nickname else f"rank {format_count(subject.rank)}"
        detail = f"{prefix} · {format_count(subject.agent.stats.accepted)} ✓"
        text_width = max(fonts.measure_text(subject.name, 19, "bold"), fonts.measure_text(detail, 14))
        width = min(max_label_width, text_width + 24)
        label_rect = Rect(placement.x - width / 2, top, width, _LABEL_HEIGHT)
        painter.draw_rect(label_rect, (*colors.panel, 0.92), 12, colors.border)
        painter.draw_text(
            subject.name,
            (placement.x, top + 22),
            colors.text,
            19,
            "bold",
            align="center",
            max_width=width - 16,
            min_size=14,
        )
        position = placement.x, top + 40
        painter.draw_text(
            detail, position, colors.pinned, 14, align="center", max_width=width - 16, min_size=10
        )


def _sum_counts(counts: Iterable[int | None]) -> int | None:
    values = list(counts)
    return None if None in values else sum(filter(None, values))
