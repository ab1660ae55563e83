"""Where the roof is taken off: over the Creeper, at a chosen floor, or nowhere."""

from typing import Literal, TypeAlias

from valuecraft.viewer import floors
from valuecraft.world.world import World

Cutaway: TypeAlias = int | Literal["follow", "off"]


def floor_shown(world: World, cutaway: Cutaway, occupied: list[int]) -> floors.Floor:
    """A roof is lifted as the Creeper sets out for it, and put back once it is clear."""
    if cutaway != "follow":
        return floors.floor(world, None if cutaway == "off" else cutaway)
    roof, over_its_head = floors.ceilings(world)[occupied].max(), world.cells[occupied, 1].max() + 2
    return floors.floor(world, int(min(roof, over_its_head)) or None)


def after(world: World, cutaway: Cutaway) -> tuple[Cutaway, str]:
    """The next one, and words for it."""
    cuts = floors.cuts(world)
    if not cuts:
        return "follow", "Nothing in this level is under a roof."
    if cutaway == "off":
        return "follow", "Cutaway: following the Creeper"
    for place, cut in enumerate(cuts, start=1):
        if cutaway == "follow" or cut > cutaway:
            return cut, f"Cutaway: floor {place} of {len(cuts) + 1}"
    return "off", "Cutaway: off"
