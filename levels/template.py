"""The text of a new level, and keeping its advice true as the file grows."""

import re

_EXAMPLE = '# g = { block = "goal", reward = 0.5 }\n'
_ADVICE = f"""
# For other blocks or rewards, take the # off the next two lines, and put a g in the map.
# [legend]
{_EXAMPLE}"""
_ADVICE_IN_A_LEGEND = f"""\
# For other blocks or rewards, take the # off the next line, and put a g in the map.
{_EXAMPLE}"""

TEMPLATE = f'''\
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
{_ADVICE}'''


def with_advice_in_place(text: str) -> str:
    """A level has one legend, and it comes last. The editor may have added one, or other keys."""
    before, advice, after = text.partition(_ADVICE)
    if not advice:
        return text
    rest = before + after
    if heading := re.search(r"(?m)^\[legend\].*\n", rest):
        return rest[: heading.end()] + _ADVICE_IN_A_LEGEND + rest[heading.end() :]
    return rest + _ADVICE if after.strip() else text
