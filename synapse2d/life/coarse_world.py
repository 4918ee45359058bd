"""A world for a window with a low frame rate, which halves how often the renderer rebuilds its batches."""

from dataclasses import replace

from synapse2d.life.world import World


class CoarseWorld(World):
    """While nothing moves fast, one step runs two ticks, and its frame spans both. The ticks are the same."""

    def step(self) -> None:
        super().step()
        first = self.frame
        if self.gazes or first.bursts or first.pulses or first.is_streak.any():
            return
        super().step()
        second = self.frame
        is_continuous = first.token_ids is second.token_ids and not second.is_streak.any()
        source = first if is_continuous else second
        midpoints = (source.before + second.after) / 2
        self.frame = replace(source, start=first.start, tick_count=2, after=midpoints)
