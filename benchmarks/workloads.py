"""The solver's workloads: N×N levels drawn from a seed."""

from pathlib import Path

import numpy as np

from valuecraft.levels.generator import generate
from valuecraft.levels.landscapes import maze_walls
from valuecraft.levels.reader import decode_level
from valuecraft.world.world import World, build_world

FLAT = {  # name: shares of fence and of lava, then slip, γ and the step reward
    "firm": (0.2, 0.02, 0, 0.99, 0),
    "slippery": (0.2, 0.02, 0.2, 0.99, 0),
    "far-sighted": (0.2, 0.02, 0.2, 0.999, -0.001),
    "maze": (0, 0, 0.2, 0.999, 0),
    "lake": (0, 0.05, 2 / 3, 0.99, 0),
}
UNTUNED = {  # shapes that the solver was not tuned to
    "terrain": (0, 0, 0.2, None, 0),
    "caves": (0, 0, 0.2, None, 0),
    "many-goals": (0.1, 0.05, 0.3, 0.995, -0.01),
    "undiscounted": (0.1, 0.02, 0.2, 1, -0.001),
}


def level_text(name: str, side: int, seed: int = 0) -> str:
    rng = np.random.default_rng([seed, side])
    fences, lava, slip, gamma, step = (FLAT | UNTUNED)[name]
    if gamma is None:
        return f"slip = {slip}\n{generate(name, side, seed)}"
    blocks = rng.choice(list("#L."), (side, side), p=[fences, lava, 1 - fences - lava])
    if name == "maze":
        blocks[maze_walls(side, rng) & (rng.random(blocks.shape) > 0.03)] = "#"
    if name == "many-goals":
        blocks[rng.random(blocks.shape) < 0.001] = "G"
    x, z = rng.integers(3, side - 3, 2)
    blocks[z - 2 : z + 3, x - 2 : x + 3] = blocks[:3, :3] = "."
    blocks[0, 0], blocks[z, x] = "S", "G"
    rows = "\n".join(map("".join, blocks))
    return f'gamma = {gamma}\nslip = {slip}\nstep_reward = {step}\nmap = """\n{rows}\n"""\n'


def world_of(name: str, side: int, seed: int = 0) -> World:
    return build_world(decode_level(Path(f"{name}.toml"), level_text(name, side, seed).encode()))
