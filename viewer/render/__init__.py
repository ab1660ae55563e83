"""A view's world as layers of quads. It reads only the view."""
