"""A view's panels, placed and drawn. It reads only the view."""
