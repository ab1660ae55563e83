"""A porthole through roofs and walls, with no shader and no meshing afresh.

An unseen disc, just in front of the camera, keeps out all that is drawn while it is there. So what
is in the notch is drawn with the disc in place, and the rest after it has been wiped away.
"""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from valuecraft.viewer.drawing import mesh
from valuecraft.viewer.drawing.mesh import Layer, Layers, Quads
from valuecraft.viewer.space.camera import Box, Camera
from valuecraft.viewer.space.sight import Sight

LOW = 0.15  # what lies no higher than this on a cut stays in the picture

_ANGLES = np.linspace(0, -2 * np.pi, 49)
_RIM = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_DISC = np.stack([0 * _RIM[1::2], _RIM[:-1:2], _RIM[1::2], _RIM[2::2]], axis=1)


class Slicer:
    """It keeps the halves for as long as the whole is kept, so that they are not copied again."""

    def __init__(self) -> None:
        self._kept: WeakKeyDictionary[Quads, tuple[int, Quads, Quads]] = WeakKeyDictionary()

    def halves(self, quads: Quads, height: int) -> tuple[Quads, Quads]:
        """The lower and the upper."""
        if (kept := self._kept.get(quads)) is None or kept[0] != height:
            one, other = quads.corners[:, 0, 1], quads.corners[:, 2, 1]
            is_upper = (np.minimum(one, other) >= height) & (one + other > 2 * (height + LOW))
            if not is_upper.any():
                return quads, mesh.NOTHING
            kept = self._kept[quads] = height, quads.only(~is_upper), quads.only(is_upper)
        return kept[1:]

    def split(self, layers: Layers, sight: Sight) -> tuple[Layers, Layers]:
        """What is outside the porthole's notch, and what is in it."""
        if sight.porthole is None:
            return layers, {}
        (height, (x, y, z, offset)), outside, inside = sight.notch, {}, {}
        for name, layer in layers.items():
            lower, upper = self.halves(layer.quads, height)
            outside[name] = replace(layer, quads=lower)
            if len(upper):
                outside[f"back {name}"] = replace(layer, quads=upper, side=(x, y, z, offset))
                # What is opaque can be drawn twice, which is quicker than cutting it.
                front = (-x, -y, -z, -offset) if layer.kind == "decal" else None
                inside[f"front {name}"] = replace(layer, quads=upper, side=front)
        return outside, inside


def masked(layers: Layers, sight: Sight, area: Box, name: str) -> Layers:
    """These layers, but not in the porthole. It keeps off the panels, which are drawn first."""
    if not (layers and sight.porthole):
        return layers
    camera, (middle, radius) = sight.camera, sight.circle
    rays = camera.rays(np.clip(middle + radius * _DISC, area[:2], (area.right, area.bottom)))
    near, far = (
        Layer(mesh.quads(camera.eye + rays * depth), kind="mask")
        for depth in (1.02 * camera.near, 0.95 * camera.far)
    )
    return {f"{name} mask": near, **layers, f"{name} wipe": far}


def through_walls(quads: Quads, camera: Camera) -> Quads:
    """Slid up to the camera. They look the same, and only the panels are in front of them."""
    if not len(quads):
        return quads
    rays = quads.corners - camera.eye
    depths = np.maximum(rays @ camera.axes[2], camera.near)[..., None]
    return mesh.quads(camera.eye + rays * (1.3 * camera.near / depths), quads.uv, quads.colours)
