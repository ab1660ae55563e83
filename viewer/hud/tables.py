"""The panels of figures on the right: the episode's ledger, and the crowd's tally."""

from functools import lru_cache

from valuecraft.agents.analysis.odds import Odds
from valuecraft.viewer.hud.panel import ACCENT, FAINT, HOVER, SOLID, TEXT, Panel, shorten
from valuecraft.viewer.picture.camera import Box
from valuecraft.viewer.sim.crowd import SIZE, Tally
from valuecraft.viewer.sim.state import Viewer
from valuecraft.world.text import number, percent, signed

WIDTH, PAD, ROW = 300, 10, 23
LEDGER_ROWS = 13
HEIGHT = 94 + ROW * LEDGER_ROWS
LEDGER_COLUMNS = (34, 92, 152, 220, 290)  # their right edges

Entry = tuple[str, str, str, str, str]


def entries(viewer: Viewer) -> tuple[Entry, ...]:
    """The last moves, like a discounted cash flow: t, from where, the reward, γᵗ and the total."""
    episode = viewer.playback.episode
    return tuple(
        (
            str(t),
            viewer.world.level.name_at(episode.moves[t].legs[0].origin),
            signed(episode.moves[t].reward),
            number(episode.gamma**t, 4 if episode.gamma**t > 0.01 else 2),
            number(episode.totals[t + 1], 4),
        )
        for t in range(len(episode.moves))[-LEDGER_ROWS:]
    )


@lru_cache(maxsize=2)
def ledger(rows: tuple[Entry, ...], start: str, value: float, scale: float) -> Panel:
    panel = Panel(WIDTH, HEIGHT, scale, SOLID)
    panel.text(PAD, 18, "Ledger: Σ reward ×", 19)
    _gamma_to_the_t(panel, 196, 18, 19)
    for right, heading in zip(LEDGER_COLUMNS, ("t", "from", "reward", "", "total"), strict=True):
        panel.text(right, 46, heading, 15, FAINT, align=1)
    _gamma_to_the_t(panel, LEDGER_COLUMNS[3] - 6, 46, 15)
    for place, row in enumerate(rows):
        for right, text in zip(LEDGER_COLUMNS, row, strict=True):
            is_total = right == LEDGER_COLUMNS[-1] and place == len(rows) - 1
            text = shorten(text, 16, scale, 54) if right == LEDGER_COLUMNS[1] else text
            panel.text(right, 69 + ROW * place, text, 16, ACCENT if is_total else TEXT, align=1)
    panel.fill(Box(PAD, HEIGHT - 34, WIDTH - 2 * PAD, 1), HOVER)
    panel.text(PAD, HEIGHT - 17, f"V({shorten(start, 17, scale, 120)})", 17)
    panel.text(WIDTH - PAD, HEIGHT - 17, number(value, 4), 17, ACCENT, align=1)
    return panel


def _gamma_to_the_t(panel: Panel, right: float, y: float, size: float) -> None:
    panel.text(right, y, "γ", size, align=1)
    panel.text(right - 1, y - size * 0.3, "t", size * 0.75)


@lru_cache(maxsize=2)
def tally(counted: Tally, exact: Odds, scale: float) -> Panel:
    def steps(mean: float | None) -> str:
        return "–" if mean is None else number(mean, 4)

    never = 0.0 if exact.steps is not None else max(0.0, 1 - exact.success - exact.death)
    rows = [
        ("", "counted", "exact"),
        ("reached a goal", str(counted.won), percent(exact.success)),
        ("died", str(counted.died), percent(exact.death)),
        ("still walking", str(counted.walking), percent(never)),
        ("mean steps", steps(counted.mean_steps), steps(exact.steps)),
    ]
    panel = Panel(WIDTH, 44 + 28 * len(rows), scale, SOLID)
    panel.text(PAD, 18, f"{SIZE} Creepers", 19)
    for place, (name, count, chance) in enumerate(rows):
        y, size = 50 + 28 * place, 19 if place else 15
        panel.text(PAD, y, name, 16, FAINT)
        panel.text(200, y, count, size, TEXT if place else FAINT, align=1)
        panel.text(WIDTH - PAD, y, chance, size, ACCENT if place else FAINT, align=1)
    return panel
