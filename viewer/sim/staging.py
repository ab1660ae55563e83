"""Getting a scene ready to be shown. It is the slow part of opening one, and can be a job."""

from typing import NamedTuple

from valuecraft.teaching.scene import Scene
from valuecraft.viewer.jobs import Work
from valuecraft.viewer.sim.activities.activity import Opener
from valuecraft.viewer.sim.activities.table import ACTIVITIES
from valuecraft.viewer.sim.solved import Solved, solve


class Staged(NamedTuple):
    scene: Scene
    solved: Solved
    open_activity: Opener


def stage(scene: Scene) -> Work[Staged]:
    """It opens in the first activity that knows what to do with it, or else the very first."""
    solved = yield from solve(scene.world)
    for kind in ACTIVITIES:
        if opener := (yield from kind.prepare(scene, solved)):
            return Staged(scene, solved, opener)
    return Staged(scene, solved, ACTIVITIES[0])
