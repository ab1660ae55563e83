"""The text of a new level."""

TEMPLATE = '''\
# A Valuecraft level. Save this file while it is open, and the window follows.
title = "My level"

gamma = 0.9      # the discount, from 0 to 1
slip = 0         # the chance of going sideways instead
step_reward = 0  # paid on each ordinary move

# Seen from above, with north at the top:
#   S start   G goal   . grass   # fence   L lava
#   X stone   W water  I ice     H hole    _ pit
map = """
.........
.........
.S.....G.
.........
.........
"""

# For other blocks or rewards, take the # off the next two lines, and put a g in the map.
# [legend]
# g = { block = "goal", reward = 0.5 }
'''
