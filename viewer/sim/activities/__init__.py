"""What the user can be doing: one file each, and a line in `table.py`."""
