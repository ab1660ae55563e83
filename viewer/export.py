"""The 3D view as a picture or a film, with no window."""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image

from valuecraft.agents.estimate import Estimate
from valuecraft.agents.planners.options import SolverOptions
from valuecraft.agents.solve import Solution
from valuecraft.levels.catalog import Catalog
from valuecraft.levels.files import check_suffix, draft_of
from valuecraft.teaching.lesson import DEFAULT_OVERLAYS
from valuecraft.viewer.engine import open_buffer
from valuecraft.viewer.gif import write_gif
from valuecraft.viewer.picture.scene import compose
from valuecraft.viewer.sim.playback import WAIT_SECONDS
from valuecraft.viewer.sim.solved import Solved
from valuecraft.viewer.sim.state import Viewer
from valuecraft.viewer.stage import Stage
from valuecraft.world.errors import InputError
from valuecraft.world.world import World

FRAMES_PER_SECOND = {".gif": 12.5, ".mp4": 30.0}
LONGEST_FILM = 45.0  # seconds; an episode may never end
LARGEST_BUFFER = 4096


def export(viewer: Viewer, file: Path, sweeps: int | None = None) -> None:
    """A film plays the method up to `sweeps`, then an episode. A still shows where it stops."""
    writers: dict[str, Callable[[Viewer, Path], None]] = {".png": _png, ".gif": _gif, ".mp4": _mp4}
    viewer.interactive = False
    check_suffix(file, list(writers))
    with draft_of(file) as draft:
        viewer.lab.last_sweep = sweeps
        if viewer.lab.timeline:
            viewer.playback.paused = viewer.lab.playing = True
        writers[draft.suffix](viewer, draft)


def pictures(viewer: Viewer, interval: float, smooth: bool = True) -> Iterator[Image.Image]:
    """One episode. To be `smooth`, each picture is drawn at twice the size, and shrunk."""
    width, height = viewer.size
    factor = 2 if smooth and 2 * max(viewer.size) <= LARGEST_BUFFER else 1
    with open_buffer((width * factor, height * factor)) as buffer:
        stage = Stage(buffer)
        viewer.advance(WAIT_SECONDS / 3)
        while not viewer.playback.finished_episodes and viewer.time < LONGEST_FILM:
            yield stage.photograph(compose(viewer)).reduce(factor)
            viewer.advance(interval)


def portrait(world: World, solution: Solution | None, size: tuple[int, int]) -> Image.Image:
    """A still of a level, with the values if there are any."""
    blank = Solution(world.mdp, SolverOptions(), Estimate(np.zeros(world.mdp.n_states)))
    solved = Solved(world, solution or blank, (), has_odds=False)
    viewer = Viewer(solved, Catalog(), DEFAULT_OVERLAYS if solution else ["rewards"], size)
    viewer.interactive, viewer.keeps_the_answer_back = False, True
    return next(pictures(viewer, 0))


def _png(viewer: Viewer, file: Path) -> None:
    while viewer.lab.playing:
        viewer.lab.advance(1)
    viewer.advance(0)
    viewer.changed_at = -LONGEST_FILM  # nothing flashes in a still
    next(pictures(viewer, 0)).save(file)


def _gif(viewer: Viewer, file: Path) -> None:
    interval = 1 / FRAMES_PER_SECOND[".gif"]
    write_gif(pictures(viewer, interval), file, milliseconds=round(1000 * interval))


def _mp4(viewer: Viewer, file: Path) -> None:
    if find_spec("imageio_ffmpeg") is None:
        mend = "Run `pip install imageio-ffmpeg` or `uv run --extra video …`, or make a .gif."
        raise InputError(f"An .mp4 needs the video extra. {mend}")
    from imageio_ffmpeg import write_frames

    rate = FRAMES_PER_SECOND[".mp4"]
    film = write_frames(
        str(file), viewer.size, fps=rate, macro_block_size=2, ffmpeg_log_level="error"
    )
    film.send(None)
    for picture in pictures(viewer, 1 / rate):
        film.send(picture.tobytes())
    film.close()
