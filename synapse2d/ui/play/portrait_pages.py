"""The journal's pages that show agents: today's searches, the met agents, the rare traits and the hats."""

from functools import partial

from synapse2d.core.rect import Rect
from synapse2d.play.clues import RARE_TRAITS, describe_agent
from synapse2d.play.daily_searches import DIFFICULTIES
from synapse2d.play.hats import HAT_SPECS, count_rare_traits, find_met_agent, list_unlocked_hats
from synapse2d.play.suggestions import find_rare_agent
from synapse2d.swarm.text import format_quantity
from synapse2d.ui.actions import list_pinned_in_roster, select_agent
from synapse2d.ui.key_bindings import get_key_label
from synapse2d.ui.play import actions
from synapse2d.ui.play.journal_page import JournalPage, format_date
from synapse2d.ui.toolkit.control import Action, Control
from synapse2d.ui.toolkit.stack_layout import VerticalStack
from synapse2d.ui.toolkit.widget_builder import CONTROL_RADIUS
lazy from synapse2d.rig.portrait import render_portrait

_PORTRAIT_PIXELS = 128
_PADDING = 8
_CARD_HEIGHT = 76
_SEARCH_CARD_HEIGHT = 96
_CARD_PORTRAIT_SIZE = 64
_TILE_COLUMN_COUNT = 4
_TILE_CAPTION_HEIGHT = 38


class _PortraitPage(JournalPage):
    def draw_portrait(self, token_id: int | None, rect: Rect, hat: str | None = None) -> None:
        """Draw a question mark if `token_id` is None."""
        self.canvas.add_rect(rect, self.colors.panel, radius=CONTROL_RADIUS)
        if token_id is None:
            color, size = (*self.colors.simulated, 0.6), self.font_sizes.logo
            self.canvas.add_text("?", rect.center_x, rect.center_y, color, size, "bold", align="center")
        elif image := self.state.images.get_image(render_portrait, token_id, _PORTRAIT_PIXELS, hat):
            self.canvas.add_image(image, rect, radius=CONTROL_RADIUS)

    def add_card(
        self,
        key: str,
        cell: Rect,
        token_id: int | None,
        texts: tuple[str, str, str],
        action: Action | None,
        hat: str | None = None,
    ) -> None:
        """Add a portrait beside `texts`: a title, a status at its right, and a description."""
        builder, colors, sizes = self.builder, self.colors, self.font_sizes
        title, status, description = texts
        builder.draw_background(key, cell, colors.simulated_background)
        size = _CARD_PORTRAIT_SIZE
        self.draw_portrait(token_id, Rect(cell.x + _PADDING, cell.center_y - size / 2, size, size), hat)
        left, right = cell.x + size + 2 * _PADDING + 2, cell.right - _PADDING - 2
        status_color = colors.simulated if token_id is None else colors.success
        self.canvas.add_text(title, left, cell.y + 18, colors.text, sizes.body, "bold")
        self.canvas.add_text(status, right, cell.y + 18, status_color, sizes.caption, align="right")
        stack = VerticalStack(left, cell.y + 32, right - left)
        builder.add_label(description, stack, colors.muted, sizes.label, max_lines=3)
        builder.add_control(Control(key, ". ".join(texts), cell, "BUTTON" if action else "LABEL", action))

    def add_tile(
        self, cell: Rect, token_id: int | None, hat: str | None, captions: tuple[str, str], control: Control
    ) -> None:
        """Add a portrait above two lines of text."""
        colors, size = self.colors, self.font_sizes.caption
        self.builder.draw_background(control.key, cell, colors.simulated_background)
        portrait_rect = cell._replace(height=cell.width).inflate(-4)
        self.draw_portrait(token_id, portrait_rect, hat)
        for text, color, y in zip(captions, (colors.text, colors.muted), (13, 29), strict=True):
            self.canvas.add_text(
                text,
                cell.center_x,
                portrait_rect.bottom + y,
                color,
                size,
                align="center",
                max_width=cell.width - 4,
            )
        self.builder.add_control(control)

    @property
    def tile_height(self) -> float:
        return round(self.stack.width / _TILE_COLUMN_COUNT) - _PADDING + _TILE_CAPTION_HEIGHT


class SearchesPage(_PortraitPage):
    def add_content(self) -> None:
        state, board = self.state, self.state.play.board
        self.add_introduction(
            f"{format_date(board.date)}. Three agents to find, the same for every player. Choose one, "
            f"find the agent in the city, and click it. Press {get_key_label('request_hint')} for a hint."
        )
        for difficulty, cell in self.iter_cells(DIFFICULTIES, 1, _SEARCH_CARD_HEIGHT):
            name = difficulty.name
            if solution := board.get_solution(name):
                hints = format_quantity(solution.hint_count, "hint") if solution.hint_count else "no hints"
                description = f"{state.get_display_name(solution.token_id)}: {solution.clue}."
                texts = name.title(), f"Found with {hints}", description
                self.add_card(
                    name, cell, solution.token_id, texts, partial(select_agent, state, solution.token_id)
                )
            elif search := board.open_searches.get(name):
                status = "Searching" if name == board.chosen_name else "Start"
                texts = name.title(), status, f"Find {search.clue}."
                self.add_card(name, cell, None, texts, partial(actions.start_search, state, name))
            else:
                self.add_card(name, cell, None, (name.title(), "", "This swarm has too few agents."), None)


class AgentsPage(_PortraitPage):
    def add_content(self) -> None:
        state, meetings = self.state, list(reversed(self.journal.meetings.values()))
        if not meetings:
            self.add_introduction("Nobody yet. Click an agent and wave back, and it will remember you.")
            return
        self.add_introduction(f"{len(meetings):,} met, newest first. Choose one to visit it.")
        for meeting, cell in self.iter_cells(meetings, _TILE_COLUMN_COUNT, self.tile_height):
            token_id = meeting.token_id
            name = state.session.nicknames.get(token_id) or meeting.label
            detail = (
                f"on {meeting.day_count} days" if meeting.day_count > 1 else format_date(meeting.first_date)
            )
            accessible_name = f"{name}, {describe_agent(token_id)}, met {detail}"
            control = Control(
                str(token_id), accessible_name, cell, "BUTTON", partial(select_agent, state, token_id)
            )
            self.add_tile(cell, token_id, state.session.hats.get(token_id), (name, detail), control)


class RareTraitsPage(_PortraitPage):
    def add_content(self) -> None:
        state = self.state
        found_count = count_rare_traits(self.journal)
        self.add_introduction(
            f"{found_count} of {len(RARE_TRAITS)} found. About one agent in 200 has any of them."
        )
        for trait, cell in self.iter_cells(RARE_TRAITS, 1, _CARD_HEIGHT):
            action: Action | None = None
            if (token_id := find_met_agent(self.journal, trait)) is not None:
                meeting = self.journal.meetings[token_id]
                texts = trait.title, "Found", f"{meeting.label}, on {format_date(meeting.first_date)}."
                action = partial(select_agent, state, token_id)
            elif find_rare_agent(state.session.roster, trait) is not None:
                texts = trait.title, "Show me where", "Somebody in the city has it."
                action = partial(actions.visit_rare_trait, state, trait)
            else:
                texts = trait.title, "", "Nobody in this swarm has it yet."
            self.add_card(trait.value, cell, token_id, texts, action)


class HatsPage(_PortraitPage):
    def add_content(self) -> None:
        state = self.state
        token_ids, unlocked_hats = list_pinned_in_roster(state), list_unlocked_hats(self.journal)
        self.add_introduction("Hats are for your pinned agents. They change nothing in the swarm.")
        model_token_id = next(iter(token_ids), 0)
        for spec, cell in self.iter_cells(HAT_SPECS, 1, _CARD_HEIGHT):
            count = spec.count_progress(self.journal)
            is_unlocked = spec.name in unlocked_hats
            status = "Unlocked" if is_unlocked else f"{count} of {spec.required_count}"
            texts = spec.name.capitalize(), status, f"{spec.requirement}."
            self.add_card(spec.name, cell, model_token_id if is_unlocked else None, texts, None, spec.name)
        if not unlocked_hats:
            return
        pin_note = f"To dress an agent, pin it: open it and press {get_key_label('toggle_pin')}."
        self.add_introduction("Choose an agent to change its hat." if token_ids else pin_note)
        for token_id, cell in self.iter_cells(token_ids, _TILE_COLUMN_COUNT, self.tile_height):
            hat = self.journal.hats.get(token_id) or None
            name, hat_text = state.get_display_name(token_id), hat or "no hat"
            cycle_hat = partial(state.play.cycle_hat, token_id)
            control = Control(str(token_id), f"{name}: {hat_text}. Change its hat", cell, "BUTTON", cycle_hat)
            self.add_tile(cell, token_id, hat, (name, hat_text), control)
