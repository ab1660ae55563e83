"""Seconds from file to answer on random flat levels: 20% fences, 2% lava, γ = 0.99."""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import valuecraft as vc


def write_level(file: Path, side: int) -> None:
    blocks = np.random.default_rng(side).choice(list(".#L"), (side, side), p=[0.78, 0.2, 0.02])
    blocks[:3, :3] = blocks[-3:, -3:] = "."
    blocks[0, 0], blocks[-2, -2] = "S", "G"
    file.write_text("\n".join(map("".join, blocks)), encoding="utf-8")


def main(sides: list[int]) -> None:
    import scipy.sparse.linalg  # noqa: F401 (its import is not part of any one solve)

    with TemporaryDirectory() as folder:
        for side in sides:
            write_level(file := Path(folder, "level.txt"), side)
            for slip in (0, 0.2):
                began = time.perf_counter()
                world = vc.load(file, gamma=0.99, slip=slip)
                loaded = time.perf_counter()
                vc.solve(world.mdp)
                solving = time.perf_counter() - loaded
                print(f"{side:5} slip {slip:3}  load {loaded - began:6.3f}  solve {solving:7.3f}")


if __name__ == "__main__":
    main([int(side) for side in sys.argv[1:]] or [32, 128, 256, 1024])
