"""What `auto` runs: the same answers for a million states. Nothing else needs you to read this.

| File | Job |
|---|---|
| `auto.py` | The optimal values, ties and policy. Start here |
| `optimum.py` | The loop that finds the values: sweeps, with an exact evaluation when they are slow |
| `magnify.py` | Solves again where values are too small, or too alike, to tell actions apart |
| `relaxation.py` | Chooses how to sweep: `in_place.py`, on `packing.py`; or `synchronous.py` |
| `linear.py` | A policy's sums, by those sweeps or by `elimination.py` |
| `parts.py` | Smaller MDPs, made from one |
"""
