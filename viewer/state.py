"""Everything that the user can change. The picture is a function of this, and needs no window."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, TypeVar

import numpy as np

from valuecraft.levels.catalog import Catalog
from valuecraft.levels.schema import suggest
from valuecraft.viewer import floors
from valuecraft.viewer.camera import NEAREST, PITCHES, Camera, Orbit
from valuecraft.viewer.picker import Picker
from valuecraft.viewer.playback import SPEEDS, Act, Playback
from valuecraft.viewer.solved import Solved
from valuecraft.world.errors import InputError, ValuecraftError

OVERLAYS = ("values", "heat", "arrows", "rewards", "names")
DEFAULT_OVERLAYS = ("values", "arrows", "rewards")
TEXT_SIZES = (0.8, 0.9, 1.0, 1.1, 1.25, 1.4, 1.6, 1.8)
MESSAGE_SECONDS = 2.0
WIDEST_ZOOM = 0.35

T = TypeVar("T")


def overlays_named(lists: list[str] | None) -> set[str]:
    """The overlays in texts such as "values,heat" or "none"."""
    if not lists:
        return set(DEFAULT_OVERLAYS)
    names = set(",".join(lists).lower().replace(",", " ").split()) - {"none"}
    for name in sorted(names - set(OVERLAYS)):
        mend = suggest(name, [*OVERLAYS, "none"], "overlays")
        raise InputError(f"There is no overlay called {name!r}. {mend}")
    return names


class Viewer:
    def __init__(
        self,
        solved: Solved,
        catalog: Catalog,
        overlays: Iterable[str] = DEFAULT_OVERLAYS,
        size: tuple[int, int] = (1280, 720),
        seed: int | None = None,
    ) -> None:
        self.picker = Picker(catalog)
        self.overlays = set(overlays)
        self.size, self.seed = size, seed
        self.time = 0.0
        self.presenting = False
        self.interactive = True  # a picture made for a file has no buttons
        self.text_sizes = {False: 1.0, True: 1.25}  # by whether presenting
        self.dragging_pans = False
        self.dialog: Literal["help", "levels"] | None = None
        self.pointer: tuple[float, float] | None = None
        self.requests: list[Literal["screenshot", "quit"]] = []  # for the window to carry out
        self.message, self.message_ends = "", 0.0
        self.show(solved)

    def show(self, solved: Solved) -> None:
        self.solved = solved
        self.playback = Playback(solved.world, solved.solution.policy, self.seed)
        self.cutaway: int | Literal["follow", "off"] = "follow"
        self.orbit = self.wanted_orbit = Orbit()

    def advance(self, seconds: float) -> None:
        self.time += seconds
        self.playback.advance(seconds)
        self.orbit = self.orbit.eased_to(self.wanted_orbit, 1 - np.exp(-14 * seconds))
        if self.time > self.message_ends:
            self.message = ""
        if self.picker.is_ready():
            self._show_picked_level()

    def say(self, message: str) -> None:
        self.message, self.message_ends = message, self.time + MESSAGE_SECONDS + len(message) / 20

    def toggle(self, overlay: str) -> None:
        self.overlays ^= {overlay}

    def toggle_dialog(self, dialog: Literal["help", "levels"]) -> None:
        self.dialog = None if self.dialog == dialog else dialog
        if self.dialog == "levels":
            self.picker.refresh(self.solved.world.level.file)

    def back_out(self) -> None:
        self.presenting &= self.dialog is not None
        self.dialog = None

    def open_level(self, place: int) -> None:
        if self.picker.entries:
            self.dialog = None
            self.say(f"Opening {self.picker.open(place).name}…")

    def _show_picked_level(self) -> None:
        old = self.playback
        try:
            self.show(self.picker.take())
            self.say("")
        except ValuecraftError as error:
            self.say(str(error))
        self.playback.paused, self.playback.speed = old.paused, old.speed

    def start_from(self, state: int) -> None:
        if self.solved.world.mdp.terminal[state]:
            self.say("An episode ends on that block, so it can't start there.")
        else:
            self.playback.restart(state)

    def change_speed(self, by: int) -> None:
        self.playback.speed = _along(SPEEDS, self.playback.speed, by)

    @property
    def text_size(self) -> float:
        return self.text_sizes[self.presenting]

    def change_text_size(self, by: int) -> None:
        self.text_sizes[self.presenting] = _along(TEXT_SIZES, self.text_size, by)
        self.say(f"Text size {self.text_size:.0%}")

    @property
    def floor(self) -> floors.Floor:
        world, move = self.solved.world, self.playback.move
        if self.cutaway != "follow":
            return floors.floor(world, None if self.cutaway == "off" else self.cutaway)
        # Lift a roof as the Creeper sets out for it, and put it back once it is clear.
        walking = self.playback.act is Act.MOVING
        states = (
            [move.state, move.next_state] if move and walking else [self.playback.episode.state]
        )
        roofs = floors.ceilings(world)[[state for state in states if state < len(world.cells)]]
        return floors.floor(world, int(roofs[roofs > 0].max()) if roofs.any() else None)

    def next_cutaway(self) -> None:
        cuts = floors.cuts(self.solved.world)
        if not cuts:
            self.say("Nothing in this level is under a roof.")
            return
        order: list[int | Literal["follow", "off"]] = ["follow", *cuts, "off", "follow"]
        self.cutaway = order[order.index(self.cutaway) + 1]
        if isinstance(self.cutaway, int):
            self.say(f"Cutaway: floor {cuts.index(self.cutaway) + 1} of {len(cuts) + 1}")
        else:
            self.say("Cutaway: " + ("off" if self.cutaway == "off" else "following the Creeper"))

    def turn(self, yaw: float, pitch: float) -> None:
        self.wanted_orbit = self.wanted_orbit.turned(yaw, pitch)

    def pan(self, camera: Camera, right: float, down: float) -> None:
        """Slide the ground by so many pixels, but never so far that the level is lost."""
        orbit, (across, _, forward) = self.wanted_orbit, camera.axes
        ahead = np.cross((0, 1, 0), across)
        shift = (
            (ahead * down / max(-forward[1], 0.4) - across * right) * camera.distance / camera.focal
        )
        reach = np.array(self.solved.world.level.blocks.shape) / 2 + NEAREST
        x, _, z = np.clip(np.add((orbit.pan_x, 0, orbit.pan_z), shift), -reach, reach).tolist()
        self.wanted_orbit = replace(orbit, pan_x=x, pan_z=z)

    def zoom(self, factor: float) -> None:
        closest = 1 + max(self.solved.world.level.blocks.shape) / 2.5
        zoom = float(np.clip(self.wanted_orbit.zoom * factor, WIDEST_ZOOM, closest))
        self.wanted_orbit = replace(self.wanted_orbit, zoom=zoom)

    @property
    def from_top(self) -> bool:
        return self.wanted_orbit.pitch == PITCHES[1]

    def toggle_top_view(self) -> None:
        pitch = Orbit().pitch if self.from_top else PITCHES[1]
        self.wanted_orbit = replace(self.wanted_orbit, yaw=0.0, pitch=pitch)

    def reset_camera(self) -> None:
        self.wanted_orbit = Orbit()


def _along(choices: tuple[T, ...], current: T, by: int) -> T:
    return choices[min(max(choices.index(current) + by, 0), len(choices) - 1)]
