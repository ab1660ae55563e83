"""Contexts as they are typed in an option or a lesson: "keys=gold", "coins=1+2 cats=3", "left=5".

What is left out is as at the start, except that the clocks run together: one sets the others.
"""

import re

from valuecraft.world.errors import InputError
from valuecraft.world.facts.contexts import Contexts
from valuecraft.world.facts.fact import Fact
from valuecraft.world.text import one_line

START = "start"
MOST_CHOICES = 8
_SETTING = re.compile(r"(?:^|[\s,]+)(\w+)\s*=")


def name_of(contexts: Contexts, context: int) -> str:
    values = contexts.values(context).items()
    changed = [f"{f.short_name}={f.spelled(value)}" for f, value in values if value != f.first]
    return " ".join(changed) or START


def context_named(contexts: Contexts, text: str) -> int:
    given = _values_in(contexts, text)
    values = {fact: given.get(fact, fact.first) for fact in contexts.pickups}
    for tick in contexts.ticks:
        times = dict(zip(contexts.clocks, tick, strict=True))
        if all(given.get(clock, time) == time for clock, time in times.items()):
            if (context := contexts.with_values({**values, **times})) is not None:
                return context
            holdings = range(len(contexts.holdings))
            names = [f'"{name_of(contexts, each)}"' for each in holdings[:MOST_CHOICES]]
            more = " and so on" if len(holdings) > MOST_CHOICES else ""
            raise _error(text, f"can't arise. The Creeper can have {', '.join(names)}{more}.")
    clocks = " or ".join(clock.short_name for clock in contexts.clocks)
    raise _error(text, f"can't arise, since the clocks run together. Give just one: {clocks}.")


def _values_in(contexts: Contexts, text: str) -> dict[Fact, int]:
    if text.strip().lower() in ("", START):
        return {}
    if not contexts.facts:
        raise _error(text, "is not in this level, which has no keys, coins, cats or horizon.")
    facts = {fact.short_name: fact for fact in contexts.facts}
    choices = "; ".join(f"{name}= takes {fact.choices}" for name, fact in facts.items())
    before, *parts = _SETTING.split(text.strip())
    if before:
        raise _error(text, f"should be NAME=VALUE, or {START}. Here, {choices}.")
    values: dict[Fact, int] = {}
    for name, spelling in zip(parts[::2], parts[1::2], strict=True):
        if (fact := facts.get(name.lower())) is None:
            raise _error(text, f"has {name}=, which this level lacks. Here, {choices}.")
        if fact in values:
            raise _error(text, f"has {name}= twice. Give it once: it takes {fact.choices}.")
        if (value := fact.value_spelled(spelling.strip())) is None:
            raise _error(text, f"is not in this level, where {name}= takes {fact.choices}.")
        values[fact] = value
    return values


def _error(text: str, fault: str) -> InputError:
    return InputError(one_line(f'The context "{text}" {fault}'))
