"""A search's numbers on the blocks that it has reached: g, and under it h."""

import numpy as np

from valuecraft.viewer.drawing.lettering import Letterings
from valuecraft.viewer.drawing.mesh import NOTHING, WHITE, Layer
from valuecraft.viewer.render import labels
from valuecraft.viewer.render.spots import Spots
from valuecraft.viewer.view.field import Field
from valuecraft.viewer.view.panels import BLUE

INKS = WHITE, (*np.divide(BLUE, 255), 1.0)  # as in the written-out sum


def costs(letterings: Letterings, spots: Spots, field: Field) -> Layer:
    """None at all, where some blocks would have to go without."""
    states = spots.states[np.isfinite(field.costs[0][spots.states])]
    states = states[~spots.floor.world.ends[states]]
    rows = [[f"{round(cost, 1):.10g}" for cost in row[states].tolist()] for row in field.costs]
    texts = [text for row in rows for text in row]
    fits = min(0.86 * spots.room / labels.widest(texts), 0.72 * spots.row / len(rows))
    if spots.thinned or not texts or fits < 0.7 * spots.smallest:
        return Layer(NOTHING, kind="screen")
    digits = letterings.digits(int(min(fits, 1.15 * spots.height)))
    middles = spots.over(spots.floor.world.cells[states], 0)
    drops = (np.arange(len(rows)) - (len(rows) - 1) / 2) * (digits.height + 2 * digits.edge)
    return digits.layer(
        *(
            digits.write(row, middles + np.array([0, drop]), ink)
            for row, drop, ink in zip(rows, drops, INKS, strict=False)
        )
    )
