"""A porthole through roofs and walls, made with the depth buffer alone.

An unseen disc, just in front of the camera, keeps out all that is drawn while it is there. So what
is above the cut is drawn with the disc in place, and the rest after it has been wiped away.
"""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from valuecraft.viewer.drawing import mesh
from valuecraft.viewer.drawing.mesh import Layer, Layers, Quads
from valuecraft.viewer.space.sight import WAIST, Sight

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
            heights = quads.corners[..., 1]
            lowest = np.minimum(heights[:, 0], heights[:, 2])
            is_upper = (lowest >= height) & (heights[:, 0] + heights[:, 2] > 2 * (height + WAIST))
            if not is_upper.any():
                return quads, mesh.NOTHING
            kept = self._kept[quads] = height, quads.only(~is_upper), quads.only(is_upper)
        return kept[1:]

    def split(self, layers: Layers, sight: Sight) -> tuple[Layers, Layers]:
        """What is seen in the porthole, and what is kept out of it."""
        if sight.porthole is None or not (cut := sight.porthole.ground.cut):
            return layers, {}
        lower, upper = {}, {}
        for name, layer in layers.items():
            under, over = self.halves(layer.quads, cut)
            lower[name] = replace(layer, quads=under)
            if len(over):
                upper[f"upper {name}"] = replace(layer, quads=over)
        return lower, upper


def masked(layers: Layers, sight: Sight, name: str) -> Layers:
    """These layers, but not in the porthole. It is left with nothing in it."""
    if not (layers and sight.porthole):
        return layers
    camera, (middle, radius) = sight.camera, sight.circle
    rays = camera.rays(middle + radius * _DISC)
    near, far = (
        Layer(mesh.quads(camera.eye + rays * depth), kind="mask")
        for depth in (1.1 * camera.near, 0.95 * camera.far)
    )
    return {f"{name} mask": near, **layers, f"{name} wipe": far}
