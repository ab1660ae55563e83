"""Learners see only the steps that they try. Each has a file, and a row in `table.py`."""
