"""What a simulation is given by whatever shows it: the window, a file or a page."""

from collections.abc import Callable
from dataclasses import dataclass, field

from valuecraft.levels.catalog import Catalog
from valuecraft.teaching.lesson import Step
from valuecraft.viewer.jobs import Workers
from valuecraft.world.arrays import Ints


@dataclass(frozen=True)
class Host:
    workers: Workers
    catalog: Catalog = field(default_factory=Catalog)
    is_interactive: bool = True  # a picture made for a file has no buttons
    draw_figure: Callable[[Step], Ints] | None = None  # of a lesson, as RGBA
