"""Keeping the Creeper in the picture, or in a chase the player, by the camera and the cutaway."""

import numpy as np

from valuecraft.viewer.sim.animation import creeper_place
from valuecraft.viewer.sim.ride import Rider
from valuecraft.viewer.sim.simulation import Simulation
from valuecraft.viewer.space.camera import Camera
from valuecraft.viewer.space.ground import Ground
from valuecraft.viewer.space.motion import UP
from valuecraft.viewer.space.sight import Porthole
from valuecraft.world.arrays import Floats


def feet(sim: Simulation) -> Floats:
    player = sim.activity.player
    return np.maximum(player.place if player else creeper_place(sim.game.playback), 0)


def ground(sim: Simulation) -> Ground:
    """A builder must see all of what is in the way, so then the cut is a block higher."""
    game, activity = sim.game, sim.activity
    cut = None if game.rig.rider else game.cutaway.cut(headroom=1 if activity.brush else 0)
    return game.cache(Ground, keep=4)(activity.level, cut)


def porthole(sim: Simulation) -> Porthole | None:
    game, cutaway = sim.game, sim.game.cutaway
    is_cut_already = cutaway.waist >= (ground(sim).cut or np.inf)
    if not cutaway.radius or is_cut_already or game.rig.rider or game.crowd:
        return None
    x, y, z = (feet(sim) + 0.5 * UP).tolist()
    inside = game.cache(Ground, keep=4)(sim.activity.level, cutaway.waist)
    return Porthole((x, y, z), cutaway.radius, inside)


def keep_up(sim: Simulation, camera: Camera, seconds: float) -> None:
    """The camera is that of the last frame."""
    game, rig, place, blocks = sim.game, sim.game.rig, feet(sim), ground(sim)
    if rig.rider:
        rig.rider.advance(seconds, blocks.riding(place), _ahead(sim), blocks)
        rig.orbit = rig.rider.orbit
    elif rig.following and not camera.is_among_the_blocks:
        rig.look_at(camera, place)
    game.cutaway.follow(game.shown.survey, blocks, camera, place, sim.display.time)


def toggle_riding(sim: Simulation) -> None:
    if sim.game.rig.rider:
        sim.game.rig.dismount()
    else:
        sim.game.rig.mount(Rider(feet(sim), _ahead(sim)))


def _ahead(sim: Simulation) -> Floats:
    """The way that it is about to go."""
    if player := sim.activity.player:
        return np.array([np.sin(player.heading), 0, np.cos(player.heading)])
    if route := sim.game.route():
        here, *_, there = route.world.cells[route.states[:3]]
        if (there - here)[::2].any():
            return (there - here) / np.abs(there - here).max()
    return np.array([0.0, 0, -1])
