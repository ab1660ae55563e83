"""What is shown. Only `engine`, `stage` and `window` need the 3D engine."""
