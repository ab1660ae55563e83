"""Where the roof is taken off: over the Creeper, at a chosen floor, or nowhere."""

from typing import Literal, TypeAlias

from valuecraft.viewer.space.survey import Survey

Cutaway: TypeAlias = int | Literal["follow", "off"]
MANY_FLOORS = 6  # with more, stepping through them begins at the Creeper's


def after(survey: Survey, cutaway: Cutaway, feet: int) -> tuple[Cutaway, str]:
    """The next one, and words for it."""
    cuts = survey.cuts
    if not cuts and cutaway == "follow" and survey.walled_in.any():
        return "off", "Cutaway: off"
    if not cuts and cutaway != "off":
        return "follow", "Nothing in this level is under a roof."
    if cutaway == "off":
        return "follow", "Cutaway: following the Creeper"
    if cutaway == "follow":
        cutaway = feet if len(cuts) > MANY_FLOORS else 0
    for place, cut in enumerate(cuts, start=1):
        if cut > cutaway:
            return cut, f"Cutaway: floor {place} of {len(cuts) + 1}"
    return "off", "Cutaway: off"
