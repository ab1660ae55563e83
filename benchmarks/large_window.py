"""Large levels in the window, beside one Entity a block and one Text a label. Needs a display."""

import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
from frame_rate import measure
from workloads import world_of

from valuecraft.agents.planners.options import SolverOptions
from valuecraft.levels.catalog import Catalog
from valuecraft.viewer.sim import modes
from valuecraft.viewer.sim.lab import Lab
from valuecraft.viewer.sim.solved import Solved
from valuecraft.viewer.sim.state import Viewer
from valuecraft.viewer.window import Window

TARGETS = {32: 8, 64: 20}  # side: times the baseline's frame rate


def baseline(side: int) -> list[float]:
    """The plain way to write it in Ursina: with the labels still, and with all changing."""
    import ursina

    app = ursina.Ursina(
        size=(1280, 720), borderless=False, vsync=False, development_mode=False, fullscreen=False
    )
    ursina.camera.overlay.enabled = False
    world = world_of("firm", side)
    for x, y, z in np.argwhere(world.terrain.solid | ~world.terrain.free).tolist():
        if y < 2:
            ursina.Entity(model="cube", texture="grass", position=(x, y, z))
    style = {"parent": ursina.scene, "scale": 12, "billboard": True}
    labels = [ursina.Text("0.66", position=cell, **style) for cell in world.cells.tolist()]
    ursina.camera.position = (side / 2, 2 * side, -side)
    ursina.camera.rotation_x = 53
    app.step()
    rates = []
    for changing in ([], labels):
        began, frames = time.perf_counter(), 0
        while time.perf_counter() - began < 4:
            for label in changing:
                label.text = f"0.{frames % 90 + 10}"
            app.step()
            frames += 1
        rates.append(frames / (time.perf_counter() - began))
    return rates


def change_every_value(viewer: Viewer) -> None:
    solved = viewer.lab.solved
    estimate = replace(solved.solution.estimate, values=solved.solution.values * 0.99)
    changed = replace(solved.solution, estimate=estimate)
    vars(changed).update(
        {key: getattr(solved.solution, key) for key in ("odds", "arrows", "chances")}
    )
    viewer.lab.tuning.solved = replace(solved, solution=changed)


def main() -> None:
    viewer = Viewer(Solved.of(world_of("firm", 16)), Catalog(), ["values", "heat", "arrows"])
    window = Window(viewer)
    window.clock.set_frame_rate(10_000)
    print("Frames a second (the worst frame in ms)")
    for side, target in TARGETS.items():
        printed = subprocess.run(
            [sys.executable, __file__, str(side)], capture_output=True, text=True, check=True
        )
        viewer.show(Lab(Solved.of(world_of("firm", side)), SolverOptions()))
        cases = {"still": lambda: None, "changing": lambda: change_every_value(viewer)}
        for (case, each_frame), plain in zip(
            cases.items(), map(float, printed.stdout.split()[-2:]), strict=True
        ):
            ours = measure(window, each_frame)
            ratio = float(ours.split()[0]) / plain
            print(f"{side}×{side} {case:8}: {ours} against {plain:.1f}: {ratio:.0f}× (of {target})")

    for name, side in (("terrain", 256), ("caves", 256), ("slippery", 1024)):
        viewer.show(Lab(Solved.of(world_of(name, side)), SolverOptions()))
        afar = measure(window, lambda: viewer.rig.turn(1, 0))
        viewer.rig.toggle_following()
        closing_in = measure(window, lambda: None)
        print(
            f"{name} {side}: afar {afar} closing in {closing_in} close",
            measure(window, lambda: None),
        )

    viewer.show(Lab(Solved.of(world_of("slippery", 256)), SolverOptions()))
    modes.toggle_mode(viewer, "chase")
    viewer.rig.toggle_following()
    measure(window, lambda: None)
    print(
        "chase 256:", measure(window, lambda: window.interaction.key("adws"[int(viewer.time) % 4]))
    )


if __name__ == "__main__":
    print(*baseline(int(sys.argv[1]))) if sys.argv[1:] else main()
