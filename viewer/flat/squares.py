"""What each square of a flat map shows of a solution. The terminal and plots both draw these."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from valuecraft.agents.solve import Solution
from valuecraft.viewer.flat.looks import NOTHING, WALL, looks_of
from valuecraft.viewer.flat.storeys import Storey
from valuecraft.viewer.view import heat
from valuecraft.world.arrays import Floats
from valuecraft.world.blocks import BLOCKS, Block, Matter
from valuecraft.world.moves import Action
from valuecraft.world.text import label, signed
from valuecraft.world.world import NO_STATE

Kind = Literal["fence", "respawn", "ending", "exit", "choice"]
PALE = 1.75  # red + green + blue, over which black ink reads better than white


class Square(NamedTuple):
    x: int
    z: int
    kind: Kind
    block: Block
    fixture: Block | None  # a door, a ladder or a trapdoor, where the Creeper would be
    colour: str
    ink: str
    state: int  # NO_STATE for a fence or a respawn block
    value: float
    arrows: list[Action]  # the best actions, where there is a choice
    is_start: bool

    def amount(self, decimals: int) -> str:
        """Its value if a move can begin here, and otherwise what it pays."""
        if self.kind in ("choice", "exit"):
            return label(self.value, decimals)
        return "" if self.block.reward is None else signed(self.block.reward)


def colours(storey: Storey, solution: Solution, scale: heat.Scale) -> Floats:
    """[x, z] → RGBA from 0 to 1: the value's colour where there is a choice, else the block's."""
    world = storey.world
    looks = looks_of(world.level)
    own = np.array([list(bytes.fromhex(look.colour[1:] + "ff")) for look in looks]) / 255
    picture = own[storey.blocks]
    choosing = storey.states[~world.ends[storey.states]]
    x, _, z = world.cells[choosing].T
    picture[x, z] = heat.rgba(scale, solution.values[choosing])
    return picture


def squares(storey: Storey, solution: Solution, scale: heat.Scale) -> Iterator[Square]:
    """All but the empty ones, in reading order. It is for maps small enough to write on."""
    world, picture = storey.world, colours(storey, solution, scale)
    palette = world.level.palette
    state_at = {world.cell(state)[::2]: state for state in storey.states.tolist()}
    for z, x in np.argwhere(storey.blocks.T != NOTHING).tolist():
        place, fixture = storey.blocks[x, z], storey.fixtures[x, z]
        block = BLOCKS["wall"] if place == WALL else palette[place]
        state, kind, rgb = state_at.get((x, z), NO_STATE), _kind_of(block), picture[x, z, :3]
        best = np.flatnonzero(solution.arrows[state]) if kind == "choice" else ()
        yield Square(
            x,
            z,
            kind,
            block,
            fixture=None if fixture == NOTHING else palette[fixture],
            colour="#" + bytes(round(255 * part) for part in rgb).hex(),
            ink="#000000" if rgb.sum() > PALE else "#ffffff",
            state=state,
            value=np.nan if state == NO_STATE else float(solution.values[state]),
            arrows=[world.actions[action] for action in best],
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
