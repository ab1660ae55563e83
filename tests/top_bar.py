from valuecraft.viewer.view.panels import Reading


def readings(user):
    """The figures along the top, by their labels."""
    [bar] = [panel for panel in user.frame.view.panels if panel.name == "top bar"]
    return dict(item for item in bar.contents.items if isinstance(item, Reading))
