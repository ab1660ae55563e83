"""Viewer → Frame: a camera and layers of quads. What has not changed comes from a cache."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from valuecraft.viewer import acting, decals, effects, hud, labels, lettering, mesh, scenery
from valuecraft.viewer.camera import Box, Camera, Orbit, frame
from valuecraft.viewer.figures import CREEPER, PLAYER
from valuecraft.viewer.floors import Floor
from valuecraft.viewer.mesh import Layer
from valuecraft.viewer.panel import Placed
from valuecraft.viewer.playback import Act, slipped
from valuecraft.viewer.state import Viewer
from valuecraft.viewer.textures import LAVA_FRAMES, atlas, lava, plain_atlas
from valuecraft.viewer.voxels import Voxels
from valuecraft.world.arrays import Floats, Ints
from valuecraft.world.world import World

MOST_PLAYERS = 24
SMALLEST_VIEW = 6.5  # blocks; any nearer, and the Creeper would fill the window
FIGURE_HEIGHT = 1.4
POP_UP_SECONDS = 1.6
LAVA_FRAMES_PER_SECOND = 7

Layers = dict[str, Layer]  # in the order that they are drawn


@dataclass(frozen=True, eq=False)
class Frame:
    camera: Camera
    hud: hud.Hud
    spots: labels.Spots
    layers: Layers


def compose(viewer: Viewer) -> Frame:
    panels, floor = hud.lay_out(viewer), viewer.floor
    camera = _camera(floor.world, viewer.orbit, viewer.size, panels.free, viewer.presenting)
    spots = labels.find_spots(floor, camera, hud.screen_scale(viewer.size), viewer.text_size)
    blocks, lava_quads = _blocks(floor)
    lava_frame = int(viewer.time * LAVA_FRAMES_PER_SECOND) % LAVA_FRAMES
    figures, shadows = _figures(viewer, floor)
    layers = {  # near things first, so that few pixels are painted twice
        "figures": figures,
        "lava": Layer(lava_quads, lava(lava_frame)),
        "blocks": Layer(blocks, plain_atlas() if viewer.presenting else atlas()),
        **_surroundings(viewer, camera),
        **_on_the_ground(viewer, floor, shadows),
        **_floating(viewer, spots),
        **_pop_ups(viewer, camera, spots.height),
        **{name: _panel_layer(placed) for name, placed in panels.panels.items()},
    }
    return Frame(camera, panels, spots, layers)


_panel_layer = lru_cache(maxsize=12)(Placed.layer)


@lru_cache(maxsize=1)
def _camera(world: World, orbit: Orbit, size: tuple[int, int], area: Box, tight: bool) -> Camera:
    return frame(_outline(world, tight), orbit, size, area)


@lru_cache(maxsize=2)
def _outline(world: World, tight: bool) -> Floats:
    """Points that must be in the picture: the level's rim, and a figure on any of its blocks."""
    width, _, depth = world.level.blocks.shape
    margin = scenery.KERB + (0 if tight else min(0.7, depth / 14))
    margin = max(margin, (SMALLEST_VIEW - max(width, 1.5 * depth)) / 3)
    rim = [
        (x, y, z)
        for x in (-margin, width + margin)
        for y in (0.6, 1)
        for z in (-margin, depth + margin)
    ]
    cells = world.cells
    if len(cells) > 2000:
        ends = np.array([cells.min(axis=0), cells.max(axis=0)])
        cells = np.stack(np.meshgrid(*ends.T), axis=-1).reshape(-1, 3)
    tops = (cells[:, None] + mesh.CUBE[mesh.BOTTOM]).reshape(-1, 3)
    return np.vstack([rim, tops, mesh.centres_of(cells, lift=FIGURE_HEIGHT)])


@lru_cache(maxsize=4)
def _blocks(floor: Floor) -> tuple[mesh.Quads, mesh.Quads]:
    level = floor.world.level
    voxels = Voxels(level.blocks, level.palette, floor.cut)
    return mesh.join([voxels.fences(), voxels.cubes(chequer=0.09)]), voxels.lava()


def _surroundings(viewer: Viewer, camera: Camera) -> Layers:
    level = viewer.solved.world.level
    layers = {"kerb": scenery.kerb(level)}
    if not viewer.presenting and max(level.blocks.shape) <= scenery.LARGEST_ISLAND:
        island = scenery.island(level)
        layers["trees"] = island.trees_clear_of(camera)
        layers["plants"] = island.plants
        layers["island"] = island.ground
        layers["clouds"] = scenery.clouds(level, viewer.time)
    return layers | {"sky": scenery.sky(camera, plain=viewer.presenting)}


@lru_cache(maxsize=4)
def _goals(floor: Floor) -> Ints:
    world = floor.world
    goals = np.flatnonzero(world.mdp.goal)
    return goals[world.cells[goals, 1] <= (floor.cut or np.inf)][:MOST_PLAYERS]


def _figures(viewer: Viewer, floor: Floor) -> tuple[Layer, mesh.Quads]:
    playback, facing = viewer.playback, float(np.radians(viewer.orbit.yaw))
    pose = acting.creeper_pose(playback, facing)
    creepers = [pose] if pose and pose.place[1] < (floor.cut or np.inf) + 1 else []
    players = acting.player_poses(playback, _goals(floor), facing, viewer.time)
    quads = mesh.join([CREEPER.posed(creepers), PLAYER.posed(players), effects.particles(playback)])
    return Layer(quads, atlas()), mesh.join(
        [effects.shadows([*creepers, *players]), *map(effects.halo, creepers)]
    )


def _on_the_ground(viewer: Viewer, floor: Floor, shadows: mesh.Quads) -> Layers:
    solution, playback, layers = viewer.solved.solution, viewer.playback, {}
    if "heat" in viewer.overlays:
        layers["heat"] = decals.heat_tiles(floor, solution)
    layers["trail"] = Layer(mesh.join([shadows, effects.trail(playback, floor)]), kind="decal")
    if "arrows" in viewer.overlays:
        labels_above = len(viewer.overlays & {"values", "names"})
        layers["arrows"] = decals.arrows(
            floor, solution, labels_above, round(viewer.orbit.yaw / 15) * 15
        )
    if playback.act is Act.MOVING and playback.move and slipped(playback.move):
        layers["meant"] = decals.arrow_layer(decals.meant_arrow(playback.move))
    return layers


def _floating(viewer: Viewer, spots: labels.Spots) -> Layers:
    layers = {}
    if "rewards" in viewer.overlays:
        layers["rewards"] = labels.rewards(spots)
    if "names" in viewer.overlays:
        layers["names"] = labels.names(spots, over_values="values" in viewer.overlays).layer
    if "values" in viewer.overlays:
        layers["values"] = labels.values(
            spots, viewer.solved.solution, "names" in viewer.overlays
        ).layer
    return layers


def _pop_ups(viewer: Viewer, camera: Camera, height: int) -> Layers:
    """Over the Creeper's head: the reward just paid, and a word when it slips."""
    playback, layers = viewer.playback, {}
    age = playback.since_arrival / POP_UP_SECONDS
    if "rewards" in viewer.overlays and age < 1 and (paid := playback.episode.moves[-1]).reward:
        cell = paid.landing if paid.landing[1] >= 0 else paid.origin
        pixel, _ = camera.project(mesh.centres_of([cell], FIGURE_HEIGHT + 0.5 + age**0.5))
        layers["paid"] = labels.badges(
            [paid.reward], pixel, round(height * (1.3 if playback.act is Act.ENDING else 0.85))
        )
    if playback.act is Act.MOVING and playback.move and slipped(playback.move):
        pixel, _ = camera.project(
            [acting.creeper_place(playback) + np.array([0, FIGURE_HEIGHT + 0.6, 0])]
        )
        writer = lettering.words(round(height * 1.2), frozenset("slipped!"))
        plate = writer.pills(
            pixel, writer.sizes(["slipped!"]) + np.array([height, 0]), effects.SLIP_TRAIL
        )
        layers["slipped"] = writer.layer(
            plate, writer.write(["slipped!"], pixel, lettering.INK, False)
        )
    return layers
