"""The library's entry points that tie the layers together."""

import os
from collections.abc import Callable

from valuecraft.agents.analysis.breakpoints import Breakpoint, breakpoints
from valuecraft.levels.catalog import DEFAULT_LEVEL, Catalog
from valuecraft.levels.schema import checked_rules, suggest
from valuecraft.world.errors import InputError
from valuecraft.world.kernels import long_job
from valuecraft.world.level import VARIABLE_RULES
from valuecraft.world.world import World, build_world

VARIED_WITHOUT_COMPILING = 150  # states


def load(
    level: str | os.PathLike[str] | World = DEFAULT_LEVEL,
    *,
    gamma: float | None = None,
    slip: float | None = None,
    step_reward: float | None = None,
) -> World:
    """Read a level file or a bundled level. A rule that is given replaces the level's own."""
    rules = {"gamma": gamma, "slip": slip, "step_reward": step_reward}
    if isinstance(level, World):
        given = {rule: value for rule, value in rules.items() if value is not None}
        return level.with_rules(**checked_rules(given))
    return build_world(Catalog().load(level, rules))


def vary(
    world: World,
    rule: str,
    low: float,
    high: float,
    watch: Callable[[float], object] = lambda _: None,
) -> list[Breakpoint]:
    """Where the optimal policy changes, as gamma, slip or step_reward goes from low to high.

    `watch` is told the share of the range that is done.
    """
    key = rule.lower().replace("-", "_")
    if key not in VARIABLE_RULES:
        names = [name.replace("_", "-") for name in VARIABLE_RULES]
        raise InputError(f"{rule!r} can't be varied. {suggest(rule, names, 'rules that can')}")
    low, high = sorted(checked_rules({key: end})[key] for end in (low, high))
    if low == high:
        raise InputError(f"The range is only {low}. Give two different ends.")
    found = []
    with long_job(world.mdp.n_states > VARIED_WITHOUT_COMPILING):
        for news in breakpoints(lambda at: world.with_rules(**{key: at}).mdp, low, high):
            if isinstance(news, Breakpoint):
                found.append(news)
            else:
                watch(news)
    return found
