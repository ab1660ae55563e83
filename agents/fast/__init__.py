"""What `auto` runs: the same answers for a million states. Nothing else needs you to read this.

auto.py           the optimal values, ties and policy. Start here
shortcuts.py      cheap answers, taken only once they are proved
magnify.py        solves again where values are too small, or too alike, to tell actions apart
long_episodes.py  checks the ties, where their losses could add up
optimum.py        the loop that finds the values: sweeps, and floor.py if they are slow
relaxation.py     how to sweep: synchronous.py; or in_place.py, on packing.py and vectors.py
stages.py         the order of those sweeps, where some moves can never be undone
linear.py         a policy's sums: by those sweeps, or by elimination.py or banded.py
parts.py          smaller MDPs, made from one
"""
