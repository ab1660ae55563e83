"""What each square of a flat map shows of a solution. The terminal and plots both draw these."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from valuecraft.agents.solve import Solution
from valuecraft.viewer.flat.looks import looks_of
from valuecraft.viewer.flat.storeys import NOTHING, Storey
from valuecraft.viewer.view import heat
from valuecraft.world.arrays import Floats
from valuecraft.world.blocks import Block, Matter
from valuecraft.world.text import label, signed
from valuecraft.world.world import NO_STATE

Kind = Literal["fence", "respawn", "ending", "exit", "choice"]
PALE = 1.75  # red + green + blue, over which black ink reads better than white


class Square(NamedTuple):
    x: int
    z: int
    kind: Kind
    block: Block
    colour: str
    ink: str
    state: int  # NO_STATE for a fence or a respawn block
    value: float
    arrows: list[int]  # the best actions, where there is a choice
    is_start: bool

    def amount(self, decimals: int) -> str:
        """Its value if a move can begin here, and otherwise what it pays."""
        if self.kind in ("choice", "exit"):
            return label(self.value, decimals)
        return "" if self.block.reward is None else signed(self.block.reward)


def colours(storey: Storey, solution: Solution, scale: heat.Scale) -> Floats:
    """[x, z] → RGBA from 0 to 1: the value's colour where there is a choice, else the block's."""
    world = storey.world
    own = np.array([list(bytes.fromhex(look.colour[1:] + "ff")) for look in looks_of(storey)]) / 255
    picture = own[storey.blocks]
    choosing = storey.states[~world.ends[storey.states]]
    x, _, z = world.cells[choosing].T
    picture[x, z] = heat.rgba(scale, solution.values[choosing])
    return picture


def squares(storey: Storey, solution: Solution, scale: heat.Scale) -> Iterator[Square]:
    """All but the empty ones, in reading order. It is for maps small enough to write on."""
    world, picture = storey.world, colours(storey, solution, scale)
    state_at = {world.cell(state)[::2]: state for state in storey.states.tolist()}
    for z, x in np.argwhere(storey.blocks.T != NOTHING).tolist():
        block, state = world.level.palette[storey.blocks[x, z]], state_at.get((x, z), NO_STATE)
        kind, rgb = _kind_of(block), picture[x, z, :3]
        yield Square(
            x,
            z,
            kind,
            block,
            colour="#" + bytes(round(255 * part) for part in rgb).hex(),
            ink="#000000" if rgb.sum() > PALE else "#ffffff",
            state=state,
            value=np.nan if state == NO_STATE else float(solution.values[state]),
            arrows=np.flatnonzero(solution.arrows[state]).tolist() if kind == "choice" else [],
            is_start=state == world.mdp.start,
        )


def _kind_of(block: Block) -> Kind:
    if block.matter == Matter.FENCE:
        return "fence"
    if block.respawn:
        return "respawn"
    if block.is_exit:
        return "exit"
    return "ending" if block.ends else "choice"
