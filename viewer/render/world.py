"""The layers of a view's world, near things first, so that few pixels are painted twice."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from valuecraft.viewer.cache import Cache
from valuecraft.viewer.drawing import mesh, textures
from valuecraft.viewer.drawing.font import Font
from valuecraft.viewer.drawing.mesh import Layer, Layers, Quads
from valuecraft.viewer.jobs import AtOnce, Job, Workers
from valuecraft.viewer.render import (
    chunks,
    decals,
    effects,
    far_view,
    framing,
    model,
    scenery,
)
from valuecraft.viewer.render.figures import CREEPER, PLAYER
from valuecraft.viewer.render.overlays import Overlays
from valuecraft.viewer.render.spots import Spots, find_spots
from valuecraft.viewer.space.camera import Box, Camera
from valuecraft.viewer.space.ground import Ground
from valuecraft.viewer.view import View

NEW_CHUNKS = 2  # meshed in one frame, at the most
LAVA_FRAMES_PER_SECOND = 7


class WorldRenderer:
    def __init__(self, font: Font, workers: Workers) -> None:
        self.cache, self.atlas = Cache(), textures.atlas()
        self.chunks = chunks.Chunks(chunks.MOST_NEAR if isinstance(workers, AtOnce) else NEW_CHUNKS)
        self.overlays = Overlays(font, self.atlas)
        self.far: Job[far_view.Sheet | model.Model] = Job(workers)
        self.far_cache = Cache()  # which only that job uses

    def shape(self, view: View) -> float:
        return self._outline(view).shape

    def camera(self, view: View, area: Box) -> Camera:
        return self.cache(framing.camera)(self._outline(view), view.orbit, view.size, area)

    def _outline(self, view: View) -> framing.Outline:
        return self.cache(framing.outline)(view.framed, view.field.colours == "columns")

    def draw(self, view: View, camera: Camera, area: Box) -> tuple[Layers, Spots, bool]:
        near, field = self.chunks.near(view.ground, camera), view.field
        places = frozenset(near)
        floor = self.cache(chunks.within)(field.floor, places)
        blocks = self._blocks(view, near) | self._far_blocks(view, camera, places)
        if field.colours == "columns":
            floor, blocks["columns"] = self.cache(decals.landscape)(floor, field)
        spots = self.cache(find_spots)(floor, camera, view.scale, view.text_size)
        figures, underfoot = self._figures(view, floor.ground, camera)
        layers = {
            "figures": figures,
            **blocks,
            **self._surroundings(view, camera),
            **self.overlays.on_the_ground(view, spots, underfoot),
            **self.overlays.floating(view, spots, area.top),
        }
        return layers, spots, not self.chunks.wanted(view.ground, camera)

    def _blocks(self, view: View, near: dict[chunks.Place, chunks.Chunk]) -> Layers:
        texture, layers = self.cache(textures.atlas)(True) if view.is_plain else self.atlas, {}
        frame = int(view.time * LAVA_FRAMES_PER_SECOND) % textures.LAVA_FRAMES
        for corner, chunk in near.items():
            layers[f"blocks {corner}"] = Layer(chunk.blocks, texture)
            if len(chunk.lava):
                flowing = self.cache(textures.lava, keep=textures.LAVA_FRAMES)(frame)
                layers[f"lava {corner}"] = Layer(chunk.lava, flowing)
        return layers

    def _far_blocks(self, view: View, camera: Camera, near: frozenset[chunks.Place]) -> Layers:
        """A coarse stand-in for those that are not drawn in full. Making it is a job."""
        ground, band = view.ground, self.chunks.band(view.ground, camera)
        if len(near) == chunks.count(ground) and len(band) == ground.level.blocks.shape[1]:
            return {}
        field = view.field if view.field.colours != "none" else None
        make: Callable[..., far_view.Sheet | model.Model] = far_view.sheet_of
        if model.suits(ground.level):
            make = model.model_of
        far = self.far.follow(partial(make, self.far_cache, self.atlas, ground, field))
        if far is None or far.size != ground.shape[::2]:  # it is of the last level
            return {}
        return {"far": self.cache(type(far).layer)(far, near, band)}  # type: ignore[arg-type]

    def _surroundings(self, view: View, camera: Camera) -> Layers:
        level, cache = view.ground.level, self.cache
        width, _, depth = level.blocks.shape
        is_small = max(level.blocks.shape) <= scenery.LARGEST_ISLAND
        kerb = cache(scenery.kerb)(width, depth, is_small or level.from_map)
        layers = {"kerb": Layer(kerb, self.atlas)}
        if is_small and not view.is_plain:
            island = cache(scenery.island)(width, depth)
            hidden = cache(scenery.trees_in_the_way)(island, camera)
            layers["trees"] = Layer(cache(scenery.forest)(island, hidden), self.atlas)
            layers["plants"] = Layer(island.plants, self.atlas, "cutout")
            layers["island"] = Layer(island.ground, self.atlas)
            clouds = cache(scenery.clouds)(width, depth)
            layers["clouds"] = Layer(cache(scenery.drifted)(clouds, round(view.time * 20) / 20))
        return layers | {"sky": cache(scenery.sky)(camera, view.is_plain)}

    def _figures(self, view: View, ground: Ground, camera: Camera) -> tuple[Layer, Quads]:
        """What moves, and what it leaves on the ground."""
        actors, top = view.actors, view.ground.cut or np.inf
        creeper, players = [actors.creeper] if actors.creeper else [], list(actors.players)
        underfoot = [
            effects.shadows([*creeper, *players]),
            effects.trail(actors, top, self.cache(effects.dots, keep=512)),
            effects.halos(creeper, actors.is_exploring),
        ]
        creepers = [pose for pose in (*creeper, *actors.crowd) if pose.place[1] < top + 1]
        loose = [effects.particles(actors), effects.wind_and_sparks(view.field.floor, view.time)]
        if ground.rise is not None:
            creepers = [replace(pose, place=ground.riding(pose.place)) for pose in creepers]
            players = [replace(pose, place=ground.riding(pose.place)) for pose in players]
            loose, underfoot = ([_lifted(mesh.join(each), ground)] for each in (loose, underfoot))
        for poses, colour in ((creepers, (0.3, 1.0, 0.3, 1.0)), (players, decals.GOLD)):
            loose += [far_view.beacon(pose.place, camera, colour) for pose in poses[:1]]
        quads = mesh.join([CREEPER.posed(creepers), PLAYER.posed(players), *loose])
        return Layer(quads, self.atlas), mesh.join(underfoot)


def _lifted(quads: Quads, ground: Ground) -> Quads:
    return quads.moved(ground.rise_at(quads.corners.mean(axis=1))[:, None])
