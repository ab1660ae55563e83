"""The bar of buttons, and its menus."""

from functools import partial

from valuecraft.viewer.sim.controls import HOTBAR, groups, help_button
from valuecraft.viewer.sim.dialogs.menu import Menu
from valuecraft.viewer.sim.simulation import Simulation
from valuecraft.viewer.view.panels import Button, Panel, Row

MENUS = {
    "Show": "What lies over the blocks",
    "Activities": "Watch, edit, plan, learn, be chased, or take a lesson",
    "More": "Files, the camera, the Creeper, and help",
}


def bar(sim: Simulation) -> Panel:
    """The activity's own buttons, and the way to everything else."""
    found = groups(sim)
    buttons = {button.name: button for group in found for button in group.buttons}
    menus = {group.name for group in found} | {"More"}
    shown = []
    for name in _on_the_bar(sim):
        if name in buttons:
            shown.append(buttons[name])
        elif name in menus:
            shown.append(_menu_button(sim, name))
    return Panel("bar", Row(tuple(shown)), ("bottom",))


def _menu_button(sim: Simulation, name: str) -> Button:
    dialog = sim.display.dialog
    is_open = isinstance(dialog, Menu) and dialog.anchor == name
    tip = MENUS.get(name, f"Choose from the {name.lower().removesuffix('s')}s")
    return Button(
        name, partial(_open_menu, sim, name, name), tip, is_lit=is_open, label=f"{name} ▲"
    )


def _on_the_bar(sim: Simulation) -> tuple[str, ...]:
    """A lesson has buttons of its own, so then the others wait behind More."""
    return (*sim.activity.bar, *(("More",) if sim.lesson.slide else MENUS))


def _open_menu(sim: Simulation, name: str, anchor: str) -> None:
    listed = partial(_more, sim) if name == "More" else partial(_listed_in, sim, name)
    stays_open = any(group.stays_open for group in groups(sim) if group.name == name)
    sim.display.open(Menu(name, anchor, listed, stays_open))


def _listed_in(sim: Simulation, name: str) -> list[Button]:
    """A group's buttons, but for those that are on show elsewhere."""
    elsewhere = (*_on_the_bar(sim), "Help")
    buttons = (button for group in groups(sim) if group.name == name for button in group.buttons)
    return [button for button in buttons if button.name not in elsewhere]


def _more(sim: Simulation) -> list[Button]:
    """The menus that are not on the bar, and the help."""
    on_the_bar, menus = _on_the_bar(sim), []
    for name, buttons, _ in groups(sim):
        has_others = any(button.name not in on_the_bar for button in buttons)
        if has_others and name not in (HOTBAR, *on_the_bar):
            act = partial(_open_menu, sim, name, "More")
            menus.append(Button(f"{name} menu", act, label=f"{name}…"))
    return [*menus, help_button(sim)]
