"""The blocks that can be built with, and what each does to the MDP."""

from dataclasses import replace
from typing import NamedTuple

from valuecraft.world.blocks import BLOCKS, Block, Matter
from valuecraft.world.text import percent, signed


class Item(NamedTuple):
    name: str
    block: Block

    @property
    def is_a_fact(self) -> bool:
        """Whether a state must remember something of it."""
        return self.block.name in ("key", "coin") or self.block.needs is not None

    @property
    def effect(self) -> str:
        block = self.block
        if block.name == "key":
            return "Taken and kept: the state must hold it."
        if block.needs:
            return "Shut until the key of its colour is held."
        if block.name == "coin":
            return (
                f"Pays {signed(block.reward or 0)} once. The state must remember that it is gone."
            )
        if block.matter == Matter.FENCE:
            return "No state: a move into it goes nowhere."
        if block.shape.holds:
            return "Holds the Creeper, and adds up and down."
        if block.shape.is_plate:
            return "Bars only the side that it lies along."
        if block.form == "door":
            return "Opens for the Creeper, so a move through it is like any other."
        if block.matter == Matter.AIR:
            return "Only for show: the Creeper walks through."
        if block.respawn:
            return f"Pays {signed(block.reward or 0)}, and sends the Creeper back to the start."
        if block.is_exit:
            return f"One more move pays {signed(block.exit_reward or 0)}, and ends the episode."
        if block.ends:
            outcome = "success" if block.goal else "death"
            return f"Arriving pays {signed(block.reward or 0)}, and ends the episode in {outcome}."
        if block.slip:
            return f"{percent(block.slip)} of moves from here go sideways."
        if block.reward:
            return f"Arriving pays {signed(block.reward)}, in place of the step reward."
        return "A fall into it is safe from any height." if block.matter == Matter.LIQUID else PLAIN


PLAIN = "Plain ground: a state, which pays the step reward. Any shape counts as a whole block."
KEY_NAMES = "gold", "red", "blue", "green"
_AS_THEY_ARE = [block for block in BLOCKS.values() if not block.is_empty and block.name != "key"]
ITEMS = {
    item.name: item
    for item in (
        *(Item(block.name, block) for block in _AS_THEY_ARE),
        *(Item(f"{name} key", replace(BLOCKS["key"], key_name=name)) for name in KEY_NAMES),
        *(Item(f"{name} door", replace(BLOCKS["iron door"], needs=name)) for name in KEY_NAMES),
        Item("winning exit", replace(BLOCKS["goal"], reward=None, exit_reward=1.0)),
        Item("losing exit", replace(BLOCKS["lava"], reward=None, exit_reward=-1.0)),
        Item("cliff", replace(BLOCKS["lava"], reward=-100.0, ends=False, respawn=True)),
    )
}
