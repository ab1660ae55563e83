"""Planners are given the whole MDP. Each has a file, and a row in `table.py`."""
