"""The Creeper's way to the goal, as a line that is still faintly seen through walls."""

import numpy as np

from valuecraft.viewer.cache import Cache
from valuecraft.viewer.drawing import mesh
from valuecraft.viewer.drawing.mesh import Colour, Quads
from valuecraft.viewer.space.camera import Camera
from valuecraft.viewer.space.ground import Ground
from valuecraft.viewer.view.actors import Route
from valuecraft.world.arrays import Floats

GOLD, FAINT_GOLD, EDGE = (1.0, 0.85, 0.15, 1.0), (1.0, 0.93, 0.55, 0.8), (0.2, 0.1, 0.0, 0.85)
WIDTH, LEAST_PIXELS, MOST_PIXELS = 0.11, 3.0, 8.0
SEEN_RIDING = 24  # moves; any more would be a tangle, through the walls
MOST_STRETCHES = 3000


def ribbons(cache: Cache, route: Route, ground: Ground, camera: Camera) -> tuple[Quads, Quads]:
    """What is drawn over everything, and what is drawn only where it is in plain view."""
    most = SEEN_RIDING if camera.is_among_the_blocks else None
    lines = _in_front(cache(_stretches)(route, ground, most), camera)
    hidden = [_ribbon(lines, camera, 0.7, 1.6, EDGE), _ribbon(lines, camera, 0.7, 0, FAINT_GOLD)]
    seen = [_ribbon(lines, camera, 1, 2.5, EDGE), _ribbon(lines, camera, 1, 0, GOLD)]
    return mesh.join(hidden), mesh.join(seen)


def _stretches(route: Route, ground: Ground, most: int | None) -> Floats:
    """[stretch, end, axis]. It steps up and down as the Creeper does, and skips a teleport."""
    level, cells = route.world.level, route.world.cells[route.states[:most]]
    points = ground.centres(cells, lift=0.07)
    starts, ends = points[:-1], points[1:]
    is_walked = level.table(lambda block: not block.teleport)[level.ground(cells[:-1])]
    if len(starts) > 20 * MOST_STRETCHES:  # no step could be seen
        points = points[np.linspace(0, len(points) - 1, 4 * MOST_STRETCHES).astype(int)]
        return np.stack([points[:-1], points[1:]], axis=1)
    # It changes height just clear of the higher block's side.
    bends = starts + (ends - starts) * np.where(ends[:, 1:2] > starts[:, 1:2], 0.4, 0.6)
    before, after = bends.copy(), bends.copy()
    before[:, 1], after[:, 1] = starts[:, 1], ends[:, 1]
    lines = np.stack([starts, before, before, after, after, ends], axis=1)[is_walked]
    lines = lines.reshape(-1, 2, 3)
    lines = lines[np.abs(lines[:, 1] - lines[:, 0]).sum(axis=1) > 1e-6]
    if not len(lines):
        return lines
    ways = np.sign(np.round(lines[:, 1] - lines[:, 0], 6))
    goes_on = (ways[1:] == ways[:-1]).all(axis=1) & np.isclose(lines[1:, 0], lines[:-1, 1]).all(1)
    firsts, lasts = np.append(True, ~goes_on), np.append(~goes_on, True)
    return np.stack([lines[firsts, 0], lines[lasts, 1]], axis=1)


def _in_front(lines: Floats, camera: Camera) -> Floats:
    """Cut short where they pass the camera."""
    depths = (lines - camera.eye) @ camera.axes[2] - 1
    lines, depths = lines[depths.max(axis=1) > 0], depths[depths.max(axis=1) > 0]
    behind = np.minimum(depths, 0)
    share = behind / (behind - np.maximum(depths[:, ::-1], 1e-9))
    return lines + share[..., None] * (lines[:, ::-1] - lines)


def _ribbon(lines: Floats, camera: Camera, share: float, margin: float, colour: Colour) -> Quads:
    """Turned to face the camera, and brought a little towards it, clear of the ground."""
    pixels, scales = camera.project(lines)
    along = pixels[:, 1:] - pixels[:, :1]
    along /= np.maximum(np.linalg.norm(along, axis=2, keepdims=True), 1e-9)
    half = (share * np.clip(WIDTH * scales, LEAST_PIXELS, MOST_PIXELS) + margin)[..., None] / 2
    ends, aside = pixels + along * half * [[-1], [1]], along[..., ::-1] * (-1, 1) * half
    corners = np.concatenate([ends + aside, (ends - aside)[:, ::-1]], axis=1)
    depths = (camera.focal - 3 * half[..., 0]) / scales - 0.1
    depths = np.concatenate([depths, depths[:, ::-1]], axis=1)
    return mesh.quads(camera.eye + camera.rays(corners) * depths[..., None], colours=colour)
