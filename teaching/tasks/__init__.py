"""The homework tasks: one file each, named as its starter is."""
