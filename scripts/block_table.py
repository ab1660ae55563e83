"""Derives levels/minecraft/table.json from PrismarineJS's minecraft-data (MIT).

npm pack minecraft-data && tar xzf minecraft-data-*.tgz
python scripts/block_table.py package
"""

import json
import re
import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path

PACKAGE = Path(sys.argv[1])
DATA = PACKAGE / "minecraft-data" / "data"
TABLE = Path(__file__).parent.parent / "levels" / "minecraft" / "table.json"
NEEDED = {  # of a legacy block's properties, by the end of its name
    "stairs|door|gate|ladder|wall_torch": ("facing", "half", "open"),
    "slab": ("type",),
    "snow": ("layers",),
    "vine": ("north", "east", "south", "west"),
    "sunflower|lilac|tall_grass|large_fern|rose_bush|peony": ("half",),
}


def load(path: str) -> dict:
    return json.loads((DATA / f"{path}.json").read_text("utf-8"))


def parse(state: str) -> tuple[str, dict[str, str]]:
    name, _, rest = state.removeprefix("minecraft:").rstrip("]").partition("[")
    return name, dict(pair.split("=") for pair in rest.split(",") if pair)


def kind_of(boxes: list[list[float]]) -> str:
    """By its collision boxes: what is low, or both small and narrow, is walked through."""
    height = max((box[4] for box in boxes), default=0)
    width = max((min(box[3] - box[0], box[5] - box[2]) for box in boxes), default=0)
    if height > 1.3:
        return "fence"
    return "air" if height < 0.3 or (height < 0.8 and width < 0.7) else "solid"


def java_kinds() -> dict[str, str]:
    """Every name since 1.13. Where versions differ, the newest wins."""
    kinds = {}
    for version, paths in load("dataPaths")["pc"].items():
        if re.fullmatch(r"(1\.(1[3-9]|2\d)|2\d)(\.\d+)?", version):
            shapes = load(f"{paths['blockCollisionShapes']}/blockCollisionShapes")
            for block in load(f"{paths['blocks']}/blocks"):
                shape = shapes["blocks"].get(block["name"], 0)
                if isinstance(shape, list):
                    usual = block.get("defaultState", block["minStateId"]) - block["minStateId"]
                    shape = shape[min(usual, len(shape) - 1)]
                kinds[block["name"]] = kind_of(shapes["shapes"][str(shape)])
    return kinds


def bedrock_names() -> dict[str, dict[str, str]]:
    """Bedrock's name → the fewest properties that tell Java's name → that name."""
    names = defaultdict(dict)
    versions = load("dataPaths")["bedrock"].values()
    for folder in dict.fromkeys(paths["blocksB2J"] for paths in versions if "blocksB2J" in paths):
        states = defaultdict(list)
        for bedrock, java in load(f"{folder}/blocksB2J").items():
            name, properties = parse(bedrock)
            states[name].append((properties, parse(java)[0]))
        for name, cases in states.items():
            names[name] = fewest_properties(cases) | names[name]
    return dict(names)


def fewest_properties(cases: list[tuple[dict[str, str], str]]) -> dict[str, str]:
    keys = sorted(cases[0][0])
    for chosen in (each for n in range(len(keys) + 1) for each in combinations(keys, n)):
        pairs = {(",".join(f"{k}={p.get(k)}" for k in chosen), java) for p, java in cases}
        if len(dict(pairs)) == len(pairs):
            break
    return dict(sorted(pairs))


def legacy_states() -> dict[str, str]:
    """ "id:data" → a state; an entry that is the same as with data 0 is left out."""
    listed = defaultdict(dict)
    for key, state in load("pc/common/legacy")["blocks"].items():
        name, properties = parse(state)
        needed = next((keys for end, keys in NEEDED.items() if re.search(f"({end})$", name)), ())
        kept = ",".join(f"{k}={v}" for k, v in sorted(properties.items()) if k in needed)
        number, data = map(int, key.split(":"))
        listed[number][data] = name + f"[{kept}]" * bool(kept)
    states = {}
    for number, cases in listed.items():
        usual = states[f"{number}:0"] = cases.get(0, cases[max(cases)])  # a torch's data is 1 to 5
        for data in range(1, 16):
            state = cases.get(data) or cases.get(data & bits_that_count(usual), usual)
            if state != usual:
                states[f"{number}:{data}"] = state
    return states


def bits_that_count(state: str) -> int:
    """In data that is not listed: whether it is a top half, and how deep snow lies."""
    if "half=lower" in state:
        return 0b1000
    return 0b0111 if state.startswith("snow[") else 0


def legacy_numbers() -> dict[str, int]:
    """A block's name before 1.13 → its number. Light grey was then called silver."""
    blocks = load(load("dataPaths")["pc"]["1.12.2"]["blocks"] + "/blocks")
    return {block["name"].replace("light_gray", "silver"): block["id"] for block in blocks}


def main() -> None:
    kinds, bedrock = java_kinds(), bedrock_names()
    for block in load(load("dataPaths")["bedrock"].popitem()[1]["blocks"] + "/blocks"):
        if block["name"] not in bedrock:  # such as Education's
            kinds.setdefault(block["name"], "air" if block["boundingBox"] == "empty" else "solid")
    version = json.loads((PACKAGE / "package.json").read_text("utf-8"))["version"]
    table = {
        "source": f"Derived by scripts/block_table.py from minecraft-data {version} "
        "(PrismarineJS, MIT licence)",
        "kinds": {
            k: " ".join(sorted(n for n in kinds if kinds[n] == k)) for k in {*kinds.values()}
        },
        "bedrock": {name: java for name, java in bedrock.items() if {*java.values()} != {name}},
        "legacy": legacy_states(),
        "numbers": legacy_numbers(),
    }
    TABLE.write_text(json.dumps(table, indent=0, sort_keys=True) + "\n", "utf-8")


if __name__ == "__main__":
    main()
