"""What a state holds besides its cell. Each kind of fact has a file, and a row in `table.py`."""
