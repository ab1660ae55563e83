"""View → Frame: a camera and layers of quads. What has not changed comes from a cache."""

from dataclasses import dataclass

from valuecraft.viewer.drawing.font import Font
from valuecraft.viewer.drawing.mesh import Colour, Layers
from valuecraft.viewer.hud.layout import Arrangement, Layout
from valuecraft.viewer.hud.painter import Painter
from valuecraft.viewer.jobs import Workers
from valuecraft.viewer.render import sky
from valuecraft.viewer.render.spots import Spots
from valuecraft.viewer.render.world import WorldRenderer
from valuecraft.viewer.space.camera import Camera
from valuecraft.viewer.space.sight import Sight
from valuecraft.viewer.view import View


@dataclass(frozen=True, eq=False)
class Frame:
    view: View
    camera: Camera
    hud: Arrangement
    spots: Spots
    sight: Sight
    is_far: bool  # too far to draw any block in full
    layers: Layers

    @property
    def horizon(self) -> Colour:
        return sky.colours(self.view.framed.setting, self.view.is_plain)[1]


class Renderer:
    def __init__(self, font: Font, workers: Workers) -> None:
        self.world, self.layout = WorldRenderer(font, workers), Layout(font)
        self.painter = Painter(font, self.world.atlas)

    def draw(self, view: View) -> Frame:
        docked = self.layout.dock(view, self.world.shape(view))
        camera = self.world.camera(view, docked.free)
        layers, spots, sight, is_far = self.world.draw(view, camera, docked.free)
        hud = self.layout.float_over(view, docked, spots.box)
        layers |= self.painter.paint(hud, view.pointed_at)
        return Frame(view, camera, hud, spots, sight, is_far, layers)
