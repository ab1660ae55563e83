"""Where things are: the camera, what can be seen of a level, and how a body moves through it."""
