"""The library's entry points that tie the layers together."""

import os

from valuecraft.levels.catalog import DEFAULT_LEVEL, Catalog
from valuecraft.world.world import World, build_world


def load(
    level: str | os.PathLike[str] = DEFAULT_LEVEL,
    *,
    gamma: float | None = None,
    slip: float | None = None,
    step_reward: float | None = None,
) -> World:
    """Read a level file or a bundled level. A rule that is given replaces the level's own."""
    rules = {"gamma": gamma, "slip": slip, "step_reward": step_reward}
    return build_world(Catalog().load(level, rules))
