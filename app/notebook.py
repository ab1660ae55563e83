"""Worlds and results as pictures in Jupyter, which asks any object for its `_repr_png_`."""

import io

from valuecraft.agents.solve import Solution
from valuecraft.world.level import Level
from valuecraft.world.world import World, build_world

SIZE, DPI = (800, 450), 64
MOST_FLOORS = 4


def teach_to_draw() -> None:
    """These classes lie below the viewer, so they can't ask it for a picture themselves."""
    World._repr_png_ = world_picture  # type: ignore[attr-defined]
    Solution._repr_png_ = solution_picture  # type: ignore[attr-defined]


def world_picture(world: World, solution: Solution | None = None) -> bytes:
    """The 3D view. A world alone is a question, so it shows no values."""
    from valuecraft.viewer.shell.export import portrait

    portrait(world, solution, SIZE).save(picture := io.BytesIO(), "png")
    return picture.getvalue()


def solution_picture(solution: Solution) -> bytes:
    """A flat map, if the level has few floors."""
    from valuecraft.viewer.flat import maps, plots
    from valuecraft.viewer.flat.storeys import storeys

    level = solution.mdp.source
    world = build_world(level) if isinstance(level, Level) else None
    if world and not storeys(world, MOST_FLOORS):
        return world_picture(world, solution)
    with plots.drawing(picture := io.BytesIO(), ".png", DPI) as figure:
        if world:
            maps.heat_maps(figure, world, [solution])
        else:
            plots.values_by_state(figure, solution)
    return picture.getvalue()
