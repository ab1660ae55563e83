"""What the HUD says, where its panels go, and the room that they leave for the level."""

from dataclasses import dataclass

from valuecraft.viewer import cards, dialogs, heat
from valuecraft.viewer.camera import Box
from valuecraft.viewer.panel import ACCENT, TEXT, Action, Panel, Placed
from valuecraft.viewer.state import Viewer
from valuecraft.world.text import number, printable, signed

GAP = 8


@dataclass(frozen=True)
class Hud:
    panels: dict[str, Placed]  # from back to front
    free: Box

    def covers(self, pixel: tuple[float, float]) -> bool:
        return any(placed.box.contains(*pixel) for placed in self.panels.values())

    def action_at(self, pixel: tuple[float, float]) -> Action | None:
        under = [placed for placed in self.panels.values() if placed.box.contains(*pixel)]
        return under[-1].action_at(*pixel) if under else None


def screen_scale(size: tuple[int, int]) -> float:
    """How much larger than at 1280×720 things are drawn."""
    width, height = size
    return max(0.6, min(width / 1100, height / 720))


def readings(viewer: Viewer) -> tuple[tuple[str, str], ...]:
    rules, episode = viewer.solved.world.level.rules, viewer.playback.episode
    shown = {
        "discount": f"γ = {number(rules.gamma, 8)}",
        "slip": number(rules.slip, 3) if rules.slip else None,
        "step reward": signed(rules.step_reward) if rules.step_reward else None,
        "start's value": number(viewer.solved.solution.values[episode.start], 5),
        "steps": str(len(episode.moves)),
        "return": number(episode.discounted_return, 5),
        "speed": f"{viewer.playback.speed:g}×" if viewer.playback.speed != 1 else None,
    }
    return tuple((name, text) for name, text in shown.items() if text is not None)


def lay_out(viewer: Viewer) -> Hud:
    width, height = viewer.size
    scale = screen_scale(viewer.size) * viewer.text_size
    gap = round(GAP * scale)
    room = (width - 2 * gap) / scale
    level, panels = viewer.solved.world.level, {}

    def centred(panel: Panel, top: float) -> Placed:
        return Placed(panel, (width - panel.size[0]) // 2, round(top))

    # Along the top: the heading and the readings, side by side if there is room.
    figures = cards.readings(readings(viewer), room, scale)
    stacked = room < 780
    heading_room = room if stacked else max(150, (room - figures.size[0] / scale - GAP) // 20 * 20)
    file = viewer.picker.catalog.describe(level.file)
    panels["heading"] = Placed(cards.heading(level.title, file, heading_room, scale), gap, gap)
    beside = width - gap - figures.size[0], gap
    below = gap, round(panels["heading"].box.bottom) + gap // 2
    panels["readings"] = Placed(figures, *(below if stacked else beside))
    top = panels["readings"].box.bottom

    # From the bottom up: the buttons, then the caption with the heat's legend beside it.
    bottom = height - gap
    if viewer.interactive and not viewer.presenting:
        panels["toolbar"] = _toolbar(viewer)
        bottom = panels["toolbar"].top - gap // 2
    key = cards.legend(*heat.value_range(viewer.solved.solution), scale)
    notes = " ".join(viewer.solved.notes)
    words = notes or ("" if viewer.presenting else level.description)
    row_top = bottom - key.size[1]
    if "heat" in viewer.overlays:
        panels["legend"] = Placed(key, width - gap - key.size[0], row_top)
    if words:
        beside_key = 0 if stacked else key.size[0] / scale + GAP
        caption = cards.caption(words, ACCENT if notes else TEXT, room - beside_key, scale)
        row_top = (row_top - gap // 2 if stacked else bottom) - caption.size[1]
        panels["caption"] = Placed(caption, gap, row_top)
    free = Box(gap, top + gap, width - 2 * gap, max(row_top - top - 2 * gap, height / 4))

    # These come and go over the picture, which does not move for them.
    if viewer.presenting and viewer.pointer and viewer.pointer[1] > _toolbar(viewer).top - gap:
        panels["toolbar"] = _toolbar(viewer)
    if viewer.dialog:
        fit = min(scale, width / (dialogs.WIDTH + 20), height / (dialogs.HEIGHT + 20))
        dialog = (
            dialogs.help_dialog(fit)
            if viewer.dialog == "help"
            else dialogs.levels_dialog(viewer.picker.entries, viewer.picker.chosen, fit)
        )
        panels["dialog"] = centred(dialog, (height - dialog.size[1]) / 2)
    if viewer.message:
        message = cards.caption(printable(viewer.message), ACCENT, min(room, 900), scale, 6)
        panels["message"] = centred(message, top + gap)
    return Hud(panels, free)


def _toolbar(viewer: Viewer) -> Placed:
    width, height = viewer.size
    scale = screen_scale(viewer.size)
    lit = frozenset(control for control in cards.BUTTONS if control.is_on(viewer))

    def placed(hovered: Action | None) -> Placed:
        panel = cards.toolbar(lit, hovered, width / scale - GAP, scale)
        return Placed(
            panel, (width - panel.size[0]) // 2, height - panel.size[1] - round(4 * scale)
        )

    return placed(placed(None).action_at(*viewer.pointer) if viewer.pointer else None)
