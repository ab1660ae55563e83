"""The desktop window, and files. Each only draws quads and passes on events."""
