import gzip
import json
import os
import struct
import tracemalloc
from pathlib import Path

import builds
import numpy as np
import pytest
from builds import drawn, packed
from helpers import flat, layered, run
from hypothesis import given, settings
from hypothesis import strategies as st
from nbtlib import Compound, Int, List, Short, parse_nbt
from user import User

import valuecraft as vc
from valuecraft.levels import edits
from valuecraft.levels.minecraft.formats import read_build
from valuecraft.levels.minecraft.importing import import_build
from valuecraft.levels.minecraft.names import AIRS, from_bedrock, parse_state
from valuecraft.levels.minecraft.rules import block_for
from valuecraft.viewer.jobs import AtOnce
from valuecraft.viewer.sim.document import Document
from valuecraft.world.blocks import BLOCKS

SAMPLES = Path(os.environ.get("VALUECRAFT_SAMPLES", "nowhere"), "minecraft")
MANIFEST = SAMPLES / "manifest.json"
LISTED = json.loads(MANIFEST.read_text("utf-8"))["files"] if MANIFEST.is_file() else []

LAYERS = ("..X.L/.I.W./X....", "___X_/_#___/_____", "_____/_____/____X", "_____/_____/_____")
FILES = builds.in_every_format(drawn(*LAYERS))


@pytest.fixture
def imported(tmp_path):
    """The world of some bytes, or of some cells."""

    def world(data, *ends, name="build.schem"):
        (tmp_path / name).write_bytes(
            data if isinstance(data, bytes) else packed(builds.sponge(data))
        )
        (tmp_path / "level.toml").write_text(import_build(tmp_path / name, *ends).text, "utf-8")
        return vc.load(tmp_path / "level.toml")

    return world


def start_value(world):
    return vc.solve(world.mdp).values[world.mdp.start]


@pytest.mark.parametrize("sample", LISTED, ids=[sample["file"] for sample in LISTED])
def test_every_sample_matches_its_manifest(sample):
    build = read_build((SAMPLES / sample["file"]).read_bytes())
    for check in sample["spot_checks"]:
        assert build.palette[build.cells[tuple(check["xyz"])]].name == check["block"]
    result = import_build(SAMPLES / sample["file"])
    assert list(result.size) == sample["size_xyz"]
    assert sum(n for name, n in result.names.items() if name not in AIRS) == sample["non_air"]
    assert dict(sample["top5"]).items() <= result.names.items()
    assert not result.unknown


@pytest.mark.parametrize("name", FILES)
def test_one_world_has_the_same_values_in_every_format(name, imported):
    world = imported(FILES[name], (0, 1, 2), (3, 2, 0), name=name)
    typed = ["..X.L/.I.W./X....", "___G_/_#___/S____", "_____/_____/____X", "_____/_____/_____"]
    same = layered([layer.split("/") for layer in typed], gamma=world.mdp.gamma)
    assert (world.level.blocks.shape, world.level.start) == ((5, 4, 3), (0, 1, 2))
    assert np.array_equal(world.cells, same.cells)
    assert np.array_equal(vc.solve(world.mdp).values, vc.solve(same.mdp).values)


def test_overlapping_regions_keep_each_other_s_blocks():
    regions = builds.region(drawn("XX_")), builds.region(drawn("_.._"), (1, 0, 0))
    build = read_build(packed(builds.litematic(*regions)))
    names = [build.palette[place].name[10:] for place in build.cells.ravel()]
    assert names == ["stone", "stone", "grass_block", "grass_block", "air"]


@pytest.mark.parametrize(
    ("block", "states"),
    [
        (
            "air",
            "wall_torch oak_wall_sign oak_wall_hanging_sign rail red_carpet snow[layers=2] grass",
        ),
        (
            "air",
            "ladder cave_air structure_void poppy oak_door[open=true] oak_fence_gate[open=true]",
        ),
        ("air", "mod:tin_torch mod:tin_wall_sign mod:tin_door[open=false] lantern potted_cactus"),
        (
            "fence",
            "oak_fence cobblestone_wall birch_fence_gate[open=false] iron_door mod:tin_fence",
        ),
        ("solid", "oak_slab oak_stairs[waterlogged=true] glass_pane chest red_bed"),
        (
            "solid",
            "snow_block snow[layers=8] mod:thing sea_lantern fire_coral_block water_cauldron",
        ),
        ("water", "water[level=3] kelp_plant tall_seagrass ladder[waterlogged=true]"),
        ("lava", "lava fire soul_fire"),
        ("ice", "ice packed_ice blue_ice"),
        ("soul sand", "magma_block cactus sweet_berry_bush soul_sand"),
    ],
)
def test_block_rules(block, states):
    def behaviour(block):
        return block.matter, block.reward, block.slip, block.ends

    for state in states.split():
        expected = BLOCKS.get(block, BLOCKS["stone"])
        assert behaviour(block_for(parse_state(state))) == behaviour(expected), state


@pytest.mark.parametrize(
    ("state", "block"),
    [
        ("snow", "snow"),
        ("snow_layer[height=0]", "carpet"),
        ("grass", "grass"),
        ("fence_gate[open_bit=0]", "gate"),
        ("fence_gate[open_bit=1]", "open gate"),
        ("wooden_door[open_bit=1]", "door"),
        ("flowing_lava", "lava"),
        ("border_block", "wall"),
    ],
)
def test_bedrock_s_names(state, block):
    assert block_for(from_bedrock(parse_state(state))).name == block


def test_materials_keep_their_colours():
    def look(state):
        return block_for(from_bedrock(parse_state(state)))

    assert look("wool[color=red]") == look("red_wool") != look("blue_wool")
    assert look("planks[wood_type=birch]") == look("birch_double_slab") != look("dark_oak_planks")
    red, green, blue = bytes.fromhex(look("red_wool").colour[1:])
    assert red > 2 * max(green, blue)
    assert [look(s).name for s in ("oak_log", "birch_leaves", "glass", "sandstone")] == [
        "log", "leaves", "glass", "sand",
    ]  # fmt: skip


@pytest.mark.parametrize("is_open", [0, 1])
def test_a_door_s_lower_half_says_whether_it_is_open(is_open, imported):
    layers = "XXX", "_d_", "_D_", "XXX"
    lower, upper = f"iron_door[open_bit={is_open}]", "iron_door[open_bit=0,upper_block_bit=1]"
    old = builds.LEGACY | {"lower": (71, 4 * is_open), "upper": (71, 8)}
    for data in (
        packed(builds.bedrock(drawn(*layers, d=lower, D=upper)), "little", zipped=False),
        packed(builds.mcedit(drawn(*layers, d="lower", D="upper"), old)),
    ):
        assert start_value(imported(data, (0, 1, 0), (2, 1, 0))) == pytest.approx(0.9 * is_open)


def test_a_torch_on_a_fence_is_no_way_over(imported):
    cells = drawn("XXX", "_#_", "_t_", t="torch")
    assert start_value(imported(cells, (0, 1, 0), (2, 1, 0))) == 0


WALLS = "XXXXXXX/X_____X/XXXXX_X/X_____X/XXXXXXX"
FLOOR = WALLS.replace("_", "X")


@pytest.mark.parametrize("roof", [(), (FLOOR,)])
def test_a_maze_gets_the_two_ends_of_its_corridor(roof, imported):
    cells = drawn(FLOOR, WALLS, WALLS, *roof)
    world = imported(cells)
    assert {world.level.start, world.cell(world.mdp.goal.argmax())} == {(1, 1, 1), (1, 1, 3)}
    assert start_value(world) == pytest.approx(0.9**9)
    assert imported(cells, None, (1, 1, 3)).level.start == (1, 1, 1)
    assert imported(cells, (1, 1, 3), None).level.block_under((1, 1, 1)).goal
    assert User(world).frame.view.ground.cut == (2 if roof else None)


@pytest.mark.parametrize("hazard", ["soul_sand", "ice"])
def test_a_hazard_does_not_send_the_ends_up_to_the_roof(hazard, imported):
    floor = "XXXXXXX/XXXXXXX/XXXXXmX/XXXXXXX/XXXXXXX"
    world = imported(drawn(floor, WALLS, WALLS, FLOOR, m=hazard))
    assert {world.level.start, world.cell(world.mdp.goal.argmax())} == {(1, 1, 1), (1, 1, 3)}
    assert start_value(world) > 0.5


def test_bedrock_s_second_layer_waterlogs(imported):
    root = builds.bedrock(drawn("XXlXW", l="ladder"))
    root["structure"]["block_indices"][1][2] = 2
    world = imported(packed(root, "little", zipped=False))
    assert world.level.block_under((2, 1, 0)).name == "water"


def test_gamma_lets_the_value_reach_the_start(imported):
    assert start_value(imported(drawn("X" * 900))) >= 0.1
    assert (
        start_value(imported(drawn("Xmm" + "X" * 60, m="magma_block"), (0, 1, 0), (62, 1, 0))) > 0.1
    )
    assert vc.solve(imported(drawn("XXXX" + "m" * 9 + "X", m="magma_block")).mdp).odds.success == 1


@pytest.mark.parametrize(
    ("layers", "ends", "said"),
    [
        (["X_X"], (), "no two places connect"),
        (["___"], (), "no two places connect"),
        (["X_X"], [(0, 1, 0)], "no other place connects with the start"),
        (["XXX"], [(0, 0, 0)], "outside the build"),
        (["XXX"], [None, (3, 1, 0)], "outside the build"),
        (["XXX", "X__", "X__"], [(0, 1, 0)], "can't stand at the start 0,1,0.*nearest is 0,3,0"),
        (["LXX"], [(0, 1, 0)], "can't stand at the start"),
        (["XXX"], [(0, 1, 0), (0, 1, 0)], "same cell"),
    ],
)
def test_bad_ends_are_explained(layers, ends, said, imported):
    with pytest.raises(vc.InputError, match=said):
        imported(drawn(*layers), *ends)


def endless_list(kind):
    return b"\x0a\0\0\x09\0\x06blocks" + struct.pack(">bi", kind, 2**31 - 1) + b"\0" * 99


def long_list_before_its_size(count=200_000):
    """Building its entries would take a hundred megabytes."""
    block = packed({"pos": List[Int]([0, 0, 0]), "state": Int(0)}, zipped=False)[3:]
    size = packed({"size": List[Int]([5000, 1, 1])}, zipped=False)[3:]
    return b"\x0a\0\0\x09\0\x06blocks" + struct.pack(">bi", 10, count) + block * count + size


FLAT = drawn("XXX")
BAD = {
    "holds no blocks": lambda: packed({"Data": Compound(LevelName=Int(1))}),
    "is not a Minecraft build": lambda: b"map = 'S.G'",
    "zip file": lambda: b"PK\3\4",
    "over the limit": lambda: packed(builds.java(FLAT) | {"size": List[Int]([2**31 - 1] * 3)}),
    "65,535 × 1 × 1, over": lambda: packed(builds.sponge(FLAT) | {"Width": Short(-1)}),
    "its size makes 12,000": lambda: packed(builds.sponge(FLAT) | {"Height": Short(4000)}),
    "over the limit of 4": lambda: packed(
        builds.litematic(builds.region(FLAT), builds.region(FLAT, (10**9, 0, 0)))
    ),
    "unpacks to over": lambda: gzip.compress(b"\x0a" + bytes(10**7)) * 40,
    "cut off": lambda: endless_list(10),
    "cut off or": lambda: endless_list(0),
    "or damaged": lambda: b"\x0a\0\0" * 100_000,
    "5,000 × 1 × 1, over": long_list_before_its_size,
    "is cut off": lambda: long_list_before_its_size()[:-9],
    "lists over": lambda: (
        b"\x0a\0\0\x09\0\0\x0a" + struct.pack(">i", 4 * 10**6) + bytes(4 * 10**6 + 1)
    ),
}


@pytest.mark.parametrize("said", BAD)
def test_a_bad_file_is_refused_in_little_memory(said):
    data = BAD[said]()
    tracemalloc.start()
    with pytest.raises(vc.InputError, match=said):
        read_build(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20e6


def test_tags_of_every_kind_are_passed_over():
    text = """{a: 1b, b: 2s, c: 3, d: 4L, e: 5f, f: 6d, g: [B; 1b], h: "é", i: [I; 1, 2],
        j: [L; 3L], k: [], l: [[1s], [2s, 3s]], m: [{n: ["o"]}, {}], p: [1d, 2d]}"""
    for root, order in (builds.java(FLAT), "big"), (builds.bedrock(FLAT), "little"):
        for block in root.get("blocks", [])[1:2]:
            block["nbt"] = parse_nbt(text)  # as a chest has, between two plain blocks
        build = read_build(packed({"entities": parse_nbt(text)} | root, order))
        assert [build.palette[n].name for n in build.cells.ravel()] == ["minecraft:stone"] * 3


@pytest.mark.parametrize("name", ["java.nbt", "one.mcstructure", "three.schem", "mcedit.schematic"])
def test_a_file_cut_off_anywhere_is_refused(name):
    whole = FILES[name]
    for data in {whole, whole if name.endswith("structure") else gzip.decompress(whole)}:
        for length in range(len(data)):
            with pytest.raises(vc.InputError):
                read_build(data[:length])


@settings(max_examples=400)
@given(
    st.sampled_from(list(FILES)),
    st.lists(st.tuples(st.integers(0, 9999), st.integers(0, 255)), min_size=1, max_size=3),
)
def test_a_damaged_file_gives_a_level_or_one_clear_error(tmp_path_factory, name, damage):
    data = bytearray(gzip.decompress(FILES[name]) if FILES[name][0] == 0x1F else FILES[name])
    for place, byte in damage:
        data[place % len(data)] = byte
    file = tmp_path_factory.getbasetemp() / name
    file.write_bytes(data)
    try:
        world = vc.load(file)
    except vc.InputError as error:
        assert str(error).startswith(f"{file}: ")
    else:
        assert world.mdp.goal.sum() == 1


def test_the_command(tmp_path):
    cells = drawn("..tt", "____", t="mod:tin\x1b")
    (tmp_path / "a 'b'.nbt").write_bytes(packed(builds.java(cells)))
    words = "import", "a 'b'.nbt", "-o", "a.toml"
    answer = json.loads(run(*words, "--start", "0,1,0", "--json", cwd=tmp_path).stdout)
    assert (answer["size"], answer["start"], answer["goal"]) == ([4, 2, 1], [0, 1, 0], [3, 1, 0])
    assert answer["names"] == {"minecraft:grass_block": 2, "mod:tin\x1b": 2}
    assert answer["unknown"] == ["mod:tin\x1b"]

    saved = (tmp_path / "a.toml").read_bytes()
    again = run(*words, cwd=tmp_path)
    assert (again.returncode, (tmp_path / "a.toml").read_bytes()) == (2, saved)
    said = run(*words, "--force", cwd=tmp_path).stdout
    assert "(chosen)" in said and "mod:tin\\x1b (as stone)" in said
    assert vc.load(tmp_path / "a.toml").level.title == "a 'b'"


def test_a_build_opens_as_a_level_and_is_saved_beside_itself(tmp_path):
    data = packed(builds.sponge(drawn("rrrb/rrrb", r="red_wool", b="blue_wool")))
    (tmp_path / "hall.schem").write_bytes(data)
    user = User(str(tmp_path / "hall"))
    user.document.history.change(edits.swap(user.document.history.level, (1, 0, 0), BLOCKS["lava"]))
    user.keys("ctrl+s")
    assert (tmp_path / "hall.schem").read_bytes() == data
    saved = vc.load(tmp_path / "hall.toml").level
    assert saved.description == "Built in Minecraft."
    assert saved.block_under((1, 1, 0)).name == "lava"
    assert saved.block_under((2, 1, 0)) == block_for(parse_state("red_wool"))


def test_an_edit_to_a_large_build_changes_one_symbol(imported):
    cells = np.full((50, 3, 50), "air", dtype=object)
    cells[:, 0] = "red_wool"
    level = imported(cells).level
    saved = Document(level, AtOnce()).encoded(edits.swap(level, (9, 0, 9), BLOCKS["lava"]))
    assert [new for old, new in zip(level.data, saved, strict=True) if old != new] == [ord("L")]


def test_a_colour_is_painted_on():
    user = User(flat("SrG", '[legend]\nr = { block = "wool", colour = "#cc0000" }'))
    quads = user.frame.layers["blocks (0, 0)"].quads
    [top] = quads.colours[(quads.corners.mean(axis=1) == (1.5, 1, 0.5)).all(axis=1)]
    assert top[:, 0].min() > 0.7 and not top[:, 1:3].any()


def test_a_tall_build_is_a_model_from_afar_and_is_cut_open_close_up(imported):
    cells = np.full((130, 90, 20), "air", dtype=object)
    cells[:, 60], cells[:, 64, :15] = "stone", "red_wool"
    user = User(imported(cells, (1, 61, 1), (128, 61, 1)))
    assert user.frame.view.ground.cut is None
    assert set(user.frame.layers["far"].quads.corners[..., 1].ravel()) == {60, 61, 64, 65}
    user.keys("enter")
    user.wait(2)
    assert not user.frame.sight.hides(user.frame.view.actors.place + np.array([[0, 1.1, 0]]))
    assert "blocks (0, 0)" in user.frame.layers
