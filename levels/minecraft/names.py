"""Minecraft's block states, and Java's names for Bedrock's."""

import json
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

AIRS = {f"minecraft:{name}" for name in ("air", "cave_air", "void_air", "structure_void")}


class State(NamedTuple):
    name: str  # in full, such as minecraft:oak_fence
    properties: dict[str, str]

    @property
    def is_air(self) -> bool:
        return self.name in AIRS

    def says(self, *keys: str) -> bool:
        """Whether any of these properties is true, in Java's way or in Bedrock's."""
        return any(self.properties.get(key) in ("true", "1") for key in keys)


@cache
def table() -> dict[str, Any]:
    return json.loads(Path(__file__).with_name("table.json").read_text("utf-8"))


def parse_state(text: str) -> State:
    """From a text such as minecraft:oak_door[half=lower,open=true]."""
    name, _, rest = text.removesuffix("]").partition("[")
    pairs = (pair.partition("=") for pair in rest.split(",") if pair)
    return State(name if ":" in name else f"minecraft:{name}", {k: v for k, _, v in pairs})


def from_bedrock(state: State) -> State:
    """Older Bedrock has one name for all the wools, say, and tells them apart by a property."""

    def fit(conditions: str) -> float:
        wanted = parse_state(f"[{conditions}]").properties.items()
        return sum(1 if state.properties.get(key) == value else -9 for key, value in wanted)

    cases = table()["bedrock"].get(state.name.removeprefix("minecraft:"))
    return state._replace(name=f"minecraft:{cases[max(cases, key=fit)]}") if cases else state
