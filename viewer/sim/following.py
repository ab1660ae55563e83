"""Keeping the Creeper in the picture, or in a chase the player, by the camera and the cutaway."""

import numpy as np

from valuecraft.viewer.sim.animation import creeper_place
from valuecraft.viewer.sim.ride import Rider
from valuecraft.viewer.sim.simulation import Simulation
from valuecraft.viewer.space.camera import Camera
from valuecraft.viewer.space.ground import Ground
from valuecraft.viewer.space.motion import UP, centres_of
from valuecraft.viewer.space.sight import Porthole
from valuecraft.world.arrays import Floats

LOOK_AHEAD = 5  # blocks, over which a zigzag evens out


def feet(sim: Simulation) -> Floats:
    if player := sim.activity.player:
        return np.maximum(player.place, 0)
    if (step := _step_in_the_crowd(sim)) is not None and sim.game.crowd:
        return step[0] + (step[1] - step[0]) * min(sim.game.crowd.progress, 1)
    return np.maximum(creeper_place(sim.game.playback), 0)


def _step_in_the_crowd(sim: Simulation) -> Floats | None:
    """Where the first that is still walking comes from, and goes to."""
    crowd, cells = sim.game.crowd, sim.game.world.cells
    if not (crowd and crowd.walking.any()):
        return None
    here, ahead = (each[crowd.walking.argmax()] for each in (crowd.states, crowd.ahead))
    return centres_of(cells[[here, ahead if ahead < len(cells) else here]])


def ground(sim: Simulation, context: int | None = None) -> Ground:
    """A builder must see all of what is in the way, so then the cut is a block higher."""
    game, activity = sim.game, sim.activity
    cut = None if game.rig.rider else game.cutaway.cut(headroom=1 if activity.brush else 0)
    level, contexts = activity.level, game.world.contexts
    if contexts.pickups and game.live.has_solved(level):  # with the doors open that it has keys to
        level, _ = contexts.layout(game.context if context is None else context)
    return game.cache(Ground, keep=4)(level, cut)


def porthole(sim: Simulation) -> Porthole | None:
    game, cutaway = sim.game, sim.game.cutaway
    is_cut_already = cutaway.waist >= (ground(sim).cut or np.inf)
    if not cutaway.radius or is_cut_already or game.rig.rider:
        return None
    x, y, z = (feet(sim) + 0.5 * UP).tolist()
    return Porthole((x, y, z), cutaway.radius, cutaway.waist)


def keep_up(sim: Simulation, camera: Camera, seconds: float) -> None:
    """The camera is that of the last frame."""
    game, rig, place, blocks = sim.game, sim.game.rig, feet(sim), ground(sim)
    if rig.rider:
        _ride_on(sim, rig.rider, seconds)
    elif rig.following and not camera.is_among_the_blocks:
        rig.look_at(camera, place)
    game.cutaway.follow(game.shown.survey, blocks, camera, place, sim.display.time)


def begin(sim: Simulation) -> None:
    """In the view that the scene asks for."""
    game = sim.game
    if sim.scene.view == "riding":
        toggle_riding(sim)
    elif sim.scene.view == "following":
        game.rig.toggle_following()
    elif sim.scene.view == "roof-off" and game.cutaway.roof == "on":
        game.cutaway.toggle_roof(game.shown.survey)
        if not sim.scene.camera:
            game.rig.look_down(into_rooms=True)
            game.rig.orbit = game.rig.wanted


def view_in_use(sim: Simulation) -> str:
    if sim.game.rig.rider:
        return "riding"
    if sim.game.rig.following:
        return "following"
    return "whole" if sim.game.cutaway.roof == "on" else "roof-off"


def toggle_riding(sim: Simulation) -> None:
    rig = sim.game.rig
    if rig.rider:
        rig.dismount()
    else:
        rig.rider = Rider(90 * round(rig.orbit.yaw / 90))
        _ride_on(sim, rig.rider, 0)


def _ride_on(sim: Simulation, rider: Rider, seconds: float) -> None:
    blocks = ground(sim)
    rider.advance(seconds, feet(sim), _ways_to_look(sim), blocks)
    sim.game.rig.orbit = rider.orbit


def _ways_to_look(sim: Simulation) -> list[Floats]:
    """The way that it is about to go; and the way that it has come, where there is surely room."""
    if player := sim.activity.player:
        heading = np.array([np.sin(player.heading), 0, np.cos(player.heading)])
        is_backing_away = heading @ sim.game.rig.orbit.axes()[2] < -0.6
        return [] if is_backing_away else [heading]
    if (step := _step_in_the_crowd(sim)) is not None:
        return [step[1] - step[0]]
    ways, moves = [], sim.game.playback.episode.moves
    if route := sim.game.route():
        here, *_, there = route.world.cells[route.states[:LOOK_AHEAD]]
        ways.append(there - here)
    if moves:
        ways.append(feet(sim) - centres_of(moves[-3:][0].legs[0].origin))
    return ways
