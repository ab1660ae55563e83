"""Where levels come from: the bundled files, and the reader of the level format."""
