"""Large levels in the window, beside one Entity a block and one Text a label. Needs a display."""

import subprocess
import sys
import time

import numpy as np
from frame_rate import measure
from workloads import world_of

from valuecraft.agents.planning import Plan
from valuecraft.levels.catalog import Catalog
from valuecraft.viewer.solved import Solved
from valuecraft.viewer.state import Viewer
from valuecraft.viewer.window import Window

TARGETS = {32: 8, 64: 20}  # side: times the baseline's frame rate


def baseline(side: int) -> float:
    """The plain way to write it in Ursina. Its labels are left unchanged, which favours it."""
    import ursina

    app = ursina.Ursina(
        size=(1280, 720), borderless=False, vsync=False, development_mode=False, fullscreen=False
    )
    ursina.camera.overlay.enabled = False
    world = world_of("firm", side)
    for x, y, z in np.argwhere(world.terrain.solid | ~world.terrain.free).tolist():
        if y < 2:
            ursina.Entity(model="cube", texture="grass", position=(x, y, z))
    for x, y, z in world.cells.tolist():
        ursina.Text("0.66", parent=ursina.scene, position=(x, y, z), scale=12, billboard=True)
    ursina.camera.position = (side / 2, 2 * side, -side)
    ursina.camera.rotation_x = 53
    app.step()
    began, frames = time.perf_counter(), 0
    while time.perf_counter() - began < 4:
        app.step()
        frames += 1
    return frames / (time.perf_counter() - began)


def main() -> None:
    viewer = Viewer(Solved.of(world_of("firm", 16)), Catalog(), ["values", "heat", "arrows"])
    window = Window(viewer)
    window.clock.set_frame_rate(10_000)
    print("Frames a second (the worst frame in ms)")
    for side, target in TARGETS.items():
        printed = subprocess.run(
            [sys.executable, __file__, str(side)], capture_output=True, text=True, check=True
        )
        plain = float(printed.stdout.split()[-1])
        viewer.show(Solved.of(world_of("firm", side)), Plan())
        ours = measure(window, lambda: None)
        ratio = float(ours.split()[0]) / plain
        print(f"{side}×{side}: {ours} against {plain:.1f}: {ratio:.0f}× (target {target}×)")

    for name, side in (("terrain", 256), ("caves", 256), ("slippery", 1024)):
        viewer.show(Solved.of(world_of(name, side)), Plan())
        afar = measure(window, lambda: viewer.rig.turn(1, 0))
        viewer.rig.toggle_following()
        closing_in = measure(window, lambda: None)
        print(
            f"{name} {side}: afar {afar} closing in {closing_in} close",
            measure(window, lambda: None),
        )

    viewer.show(Solved.of(world_of("slippery", 256)), Plan())
    viewer.toggle_mode("chase")
    viewer.rig.toggle_following()
    measure(window, lambda: None)
    print(
        "chase 256:", measure(window, lambda: window.interaction.key("adws"[int(viewer.time) % 4]))
    )


if __name__ == "__main__":
    print(baseline(int(sys.argv[1]))) if sys.argv[1:] else main()
