import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import strategies as st

from valuecraft import load
from valuecraft.levels.catalog import Catalog
from valuecraft.levels.reader import parse_level
from valuecraft.levels.source import Source
from valuecraft.viewer.sim.solved import Solved
from valuecraft.viewer.sim.state import Viewer
from valuecraft.world.world import build_world

ROOT = Path(__file__).parent.parent
BUNDLED = list(Catalog().bundled())
NORTH, EAST, SOUTH, WEST = range(4)
needs_no_display = pytest.mark.skipif(sys.platform != "linux", reason="there is always a display")


def world_of(text):
    return build_world(parse_level(Source("level.toml", text)))


def flat(rows, extra="", **rules):
    """A world from a map whose rows are split by slashes."""
    lines = [f"{key} = {value}" for key, value in rules.items()]
    return world_of("\n".join([*lines, 'map = """', *rows.split("/"), '"""', extra]))


def layered(layers, extra="", **rules):
    """A world from layers[y][z], which are strings along x."""
    grids = ", ".join('"""' + "\n".join(layer) + '"""' for layer in layers)
    lines = [f"{key} = {value}" for key, value in rules.items()]
    return world_of("\n".join([*lines, f"layers = [{grids}]", extra]))


def viewer_of(level, seed=0, **options):
    world = load(level) if isinstance(level, str) else level
    return Viewer(Solved.of(world), Catalog(), seed=seed, **options)


def run(*arguments, cwd=None, script=ROOT / "run_sim.py", **environment):
    """The program, as a user runs it on a machine with no display."""
    dropped = ("DISPLAY", "WAYLAND_DISPLAY", "PYTHONDONTWRITEBYTECODE")
    inherited = {key: value for key, value in os.environ.items() if key not in dropped}
    return subprocess.run(
        [sys.executable, script, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=inherited | environment,
        timeout=120,
    )


@st.composite
def random_layers(draw, symbols="______XXX..#LGHc", most=(4, 6, 3)):
    """Blocks at random, with room made for the start."""
    width, height, depth = (draw(st.integers(1, side)) for side in most)
    row = st.lists(st.sampled_from(symbols), min_size=width, max_size=width)
    layers = [[draw(row) for _ in range(depth)] for _ in range(height + 2)]
    x, y, z = (draw(st.integers(0, side - 1)) for side in (width, height, depth))
    for up, symbol in enumerate("XS_"):
        layers[y + up][z][x] = symbol
    return [["".join(row) for row in layer] for layer in layers]


def until(viewer, condition):
    """Let time pass until something is true of the playback."""
    for _ in range(5000):
        if condition(viewer.playback):
            return
        viewer.advance(0.02)
    pytest.fail("It never happened.")


def click(user, pixel):
    user.button_down(pixel)
    user.button_up(pixel)
    user.advance(0)


def click_button(user, panel, place):
    placed = user.frame.hud.panels[panel]
    box, _ = placed.panel.buttons[place]
    click(user, (placed.left + box.left + 5, placed.top + box.top + 5))


def pixel_of(user, cell):
    return tuple(user.frame.camera.project(user.frame.spots.floor.centres(cell))[0][0])
