"""The inventory, the tools, the forms and Save As: all that a file can say, said in the window."""

import numpy as np
import pytest
from builder import BREAK, FENCE, LAVA, MINE, STONE, Builder
from helpers import EAST, flat

import valuecraft as vc
from valuecraft.levels.schema import LEVEL_KEYS
from valuecraft.world.level import Rules


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.toml").write_text(MINE)
    return tmp_path / "mine.toml"


def take(user, tool):
    user.click("Tools", tool)


def going_east(user, x, z=0):
    """As (chance, cell, reward)."""
    world = user.world
    outcomes = world.mdp.outcomes(int(world.state_at[x, 1, z]), EAST)
    return [(chance, world.cell(state), reward) for chance, state, reward in outcomes]


def typing_in(user):
    return [name for name in user.names("settings") if user.control(name).is_lit]


def test_the_inventory_says_what_each_block_does():
    user = Builder(flat("S...G"), "e 9 9")
    for line in (
        "Lava Arriving pays -1, and ends the episode in death.",
        "Ice 66.7% of moves from here go sideways.",
        "Soul sand Arriving pays -0.2, in place of the step reward.",
        "Winning exit One more move pays +1, and ends the episode.",
        "Cliff Pays -100, and sends the Creeper back to the start.",
    ):
        assert line in user.text("inventory")


@pytest.mark.parametrize(
    ("item", "value"), [("winning exit", 0.9 * 0.9), ("goal", 0.9), ("losing exit", 0)]
)
def test_a_block_from_the_inventory_is_the_next_one_placed(item, value):
    user = Builder(flat("S...G"))
    user.click("Blocks", f"Take {item}", (2, 1, 0))
    assert user.start_value == pytest.approx(value)


def test_the_inventory_closes_with_the_editor_and_a_click_away_builds_nothing():
    user = Builder(flat("S...G"), "e 9 9 e")
    assert user.display.dialog is None
    user.keys("e")
    user.click("Tools", (4, 1, 0))
    assert (user.display.dialog, user.document.unsaved) == (None, False)


def test_a_teleport_takes_two_clicks_and_is_one_undo():
    user = Builder(flat("S.#.G"))
    user.click("Blocks", "Take teleport", (1, 1, 0))
    assert "Now click where it leads" in user.text("hotbar") and not user.document.unsaved
    user.click((3, 1, 0))
    assert going_east(user, 1) == [(1, (3, 1, 0), 0)]
    assert user.start_value == pytest.approx(0.81)
    user.keys("ctrl+z")
    assert (user.start_value, user.document.unsaved) == (0, False)


def test_a_teleport_refuses_a_bad_end_at_once_and_can_be_called_off():
    user = Builder(flat("S._.G"))
    take(user, "Teleport")
    user.click((4, 1, 0))
    assert "Teleport from" in user.display.message and not user.activity.marked
    user.click((1, 1, 0), (2, 1, 0))
    assert "Teleport to" in user.display.message and user.activity.marked == ((1, 1, 0),)
    user.keys("escape")
    assert (user.activity.name, user.activity.marked, user.document.unsaved) == ("Edit", (), False)


def test_wind_is_painted_at_the_sliders_strength():
    user = Builder(flat("....G/...../S...."))
    take(user, "Wind")
    user.slide("wind", 2 / 9)
    user.drag(user.pixel_of((1, 1, 2)), user.pixel_of((2, 1, 2)))
    assert user.level.wind.T.tolist() == [[0] * 5, [0] * 5, [0, 2, 2, 0, 0]]
    assert going_east(user, 1, 2) == [(1, (2, 1, 0), 0)]
    user.slide("wind", 0)
    user.click((1, 1, 2), (2, 1, 2))
    assert user.level.wind is None


def test_a_reward_is_painted_and_taken_off_again():
    user = Builder(flat("S...G", step_reward=-0.5), "e k")
    user.slide("reward", 0)
    user.click((1, 1, 0))
    assert going_east(user, 0) == [(1, (1, 1, 0), -100)]
    user.slide("reward", 10 / 18)
    assert user.control("reward").text == "none"
    user.click((1, 1, 0))
    assert going_east(user, 0) == [(1, (1, 1, 0), -0.5)]


def test_a_blocks_settings_change_that_block_alone():
    user = Builder(flat("S...G"))
    take(user, "Block settings")
    user.click((2, 1, 0))
    assert "Grass at 2,1,0" in user.text("settings")
    user.fill_in("reward", "-0,25")
    user.fill_in("name", "mud")
    assert [going_east(user, x)[0][2] for x in range(3)] == [0, -0.25, 0]
    assert user.level.names == {(2, 0): "mud"}
    user.keys(FENCE)
    assert user.text("settings") == ""


def test_tab_passes_over_a_setting_that_has_just_gone():
    user = Builder(flat("S...G"))
    take(user, "Block settings")
    user.click((2, 1, 0), "Set exit_reward")
    user.type("3")
    user.keys("tab")
    assert typing_in(user) == [user.display.dialog.name]
    user.keys("escape")
    user.click("Set teleport")
    user.type("0,1,0")
    user.keys("tab", shift=True)  # a teleport can't slip
    assert typing_in(user) == ["Set exit_reward"]


def test_a_block_that_an_undo_takes_out_of_the_level_loses_its_form():
    user = Builder(flat("S.G"))
    user.click("Settings", "Set size", "Grow east")
    take(user, "Block settings")
    user.wait(1)
    user.click((3, 1, 0))
    assert "at 3,1,0" in user.text("settings")
    user.keys("ctrl+z")
    assert user.text("settings") == ""


@pytest.fixture
def typing_gamma():
    user = Builder(flat("S..G"))
    user.click("Settings", "Set gamma")
    return user


@pytest.mark.parametrize(
    ("text", "gamma"), [("0.5", 0.5), ("0,8", 0.8), ("2/3", 2 / 3), ("20%", 0.2)]
)
def test_typing_replaces_a_setting_and_undo_brings_it_back(typing_gamma, text, gamma):
    user = typing_gamma
    user.type(text)
    user.keys("enter")
    assert user.start_value == pytest.approx(gamma**2) and user.document.unsaved
    user.keys("ctrl+z")
    assert user.start_value == pytest.approx(0.81) and not user.document.unsaved
    assert "Discount γ 0.9 " in user.text("settings")


def test_keys_that_type_do_nothing_else(typing_gamma):
    user = typing_gamma
    user.keys("arrow_right e l 4 backspace")
    user.type("75")
    user.keys("enter")
    assert (user.activity.name, user.display.dialog, user.level.rules.gamma) == ("Edit", None, 0.75)


def test_tab_keeps_and_moves_on_and_escape_drops(typing_gamma):
    user = typing_gamma
    user.type("0.5")
    user.keys("tab")
    assert typing_in(user) == ["Set slip"]
    user.type("0.3")
    user.keys("escape")
    assert (user.level.rules, typing_in(user)) == (Rules(gamma=0.5), [])
    user.keys("escape")
    assert (user.activity.name, user.text("settings")) == ("Edit", "")
    user.keys("escape")
    assert user.activity.name == "Watch"


@pytest.mark.parametrize("leave", ["enter", "tab", "ctrl+s", "click"])
def test_a_bad_value_stays_to_be_put_right(typing_gamma, leave, documents):
    user = typing_gamma
    user.type("7")
    if leave == "click":
        user.click("Set slip")
    else:
        user.keys(leave)
    assert "from 0 to 1" in user.display.message and typing_in(user) == ["Set gamma"]
    assert not user.document.unsaved and not list(documents.iterdir())
    user.type("0%")
    user.keys("enter")
    assert user.level.rules.gamma == pytest.approx(0.7)


@pytest.mark.parametrize(("where", "then"), [((1, 1, 0), []), ("Set slip", ["Set slip"])])
def test_a_click_away_keeps_what_was_typed_and_builds_nothing(typing_gamma, where, then):
    user = typing_gamma
    user.type("0.5")
    user.click(where)
    assert (user.start_value, typing_in(user)) == (0.25, then)


def test_the_form_shows_the_sliders_and_undo_comes_back_to_them():
    user = Builder(flat("S..G"))
    user.game.live.set("gamma", 0.5)
    user.click("Settings")
    assert "Discount γ 0.5 " in user.text("settings")
    user.fill_in("step_reward", "-1")
    assert user.start_value == -1 - 0.5 + 0.25
    user.keys("ctrl+z")
    assert user.start_value == 0.25


@pytest.mark.parametrize("size", [(1024, 768), (1280, 720), (1920, 1080)])
def test_nothing_in_the_levels_form_is_cut_short(size):
    user = Builder(flat("S..G"), size=size)
    user.click("Settings")
    assert "Size 4 × 1" in user.text("settings") and "…" not in user.text("settings")


def test_ctrl_s_saves_what_is_being_typed(file):
    user = Builder(file)
    user.click("Settings", "Set slip")
    user.type("0.2")
    user.keys("ctrl+s")
    assert file.read_text() == MINE + "slip = 0.2\n"


@pytest.mark.parametrize(
    ("typed", "made"),
    [
        ("week 1", "week 1.toml"),
        ("v1.2", "v1.2.toml"),
        ("~draft of mine", "~draft of mine.toml"),
        ("other.txt", "other.txt"),
        ("class/a", "class/a.toml"),
        ("class", "class/mine-2.toml"),
        ('"{folder}/class/b.toml"', "class/b.toml"),
    ],
)
def test_save_as_leaves_the_old_file_and_goes_on_in_the_new(file, typed, made):
    (file.parent / "class").mkdir()
    user, made = Builder(file), file.parent / made
    user.use(LAVA, 1)
    user.save_as(typed.format(folder=file.parent))
    assert made.read_text() == MINE.replace("S...G", "SL..G") and not user.document.unsaved
    user.use(LAVA, 2)
    user.keys("ctrl+s")
    assert (file.read_text(), made.read_text()) == (MINE, MINE.replace("S...G", "SLL.G"))


@pytest.mark.parametrize(("answer", "text"), [("Replace it", MINE), ("Cancel", "SG")])
def test_save_as_asks_before_it_replaces_a_file(file, answer, text):
    (other := file.with_name("other.toml")).write_text("SG")
    user = Builder(file)
    user.save_as("other")
    assert "exists already" in user.question and other.read_text() == "SG"
    user.click(answer)
    assert other.read_text() == text


@pytest.mark.parametrize("bad", ["nowhere/a", "mine.toml/a", "x" * 300])
def test_save_as_to_a_bad_place_offers_another_try(file, bad):
    user = Builder(file)
    user.use(LAVA, 1)
    user.save_as(bad)
    assert "Not saved" in user.question
    assert (user.document.file, user.document.unsaved) == (file, True)
    user.click("Choose another name", "OK")
    assert "SL..G" in file.with_name("mine-2.toml").read_text()


def test_save_as_needs_a_name_and_writes_nothing_if_cancelled(documents):
    user = Builder("creeper")
    user.save_as(" ")
    assert "Give the file a name" in user.display.message
    user.click("Cancel")
    assert (user.display.dialog, list(documents.iterdir())) == (None, [])


@pytest.mark.parametrize("grid", ["map", "layers"])
def test_a_level_built_in_the_window_is_read_back_the_same(documents, grid):
    user = Builder("creeper", "ctrl+n")
    user.click("Settings", "Set size", "Shrink south", "Grow east", "Set wind_direction")
    user.click("Set wait", "Set slip_to")
    typed = {
        "title": 'Café "γ"',
        "description": "Made in the window.",
        "gamma": "0,8",
        "slip": "20%",
        "step_reward": "-0.1",
        "bump_reward": "-1/2",
        "safe_drop": "1",
        "moves": "8",
        "diagonal_cost": "2",
        "horizon": "9",
    }
    for key, text in typed.items():
        user.fill_in(key, text)
    user.keys("escape")
    user.wait(1)
    user.use("j", 0, 3)
    user.use(FENCE, 0, 0)
    user.use(BREAK, 8, 0)
    user.use("u", 9, 0)
    for x, item in enumerate(["winning exit", "losing exit", "cliff", "hole"], 2):
        user.click("Blocks", f"Take {item}", (x, 1, 0))
    take(user, "Block settings")
    for x, block in {
        2: {"name": "gate", "wind": "2", "reward": "0.5", "slip": "2/3"},
        4: {"teleport": "gate", "exit_reward": "3"},
        6: {"look": "planks", "colour": "a82c26"},
    }.items():
        user.click((x, 1, 3))
        for key, text in block.items():
            user.fill_in(key, text)
    user.click((8, 1, 3), "Set respawn")
    user.click("Tools", "Cat", (7, 1, 3), "There and back")
    if grid == "layers":  # a map can't say what is under a block
        user.use(STONE, 7, 2)
    user.save_as("all")

    file = documents / "Valuecraft" / "all.toml"
    back, built = vc.load(file).level, user.level
    assert (back.title, back.description) == ('Café "γ"', "Made in the window.")
    assert back.rules == Rules(0.8, 0.2, -0.1, 1, -0.5, "east", 8, 2, True, "stay", 9)
    assert back.cats == (((7, 1, 3), "."),)
    assert (back.start, back.names, back.blocks.shape[::2]) == (
        (0, 1, 3),
        {(2, 3): "gate"},
        (10, 4),
    )
    gate, portal, painted, trap = (back.block_under((x, 1, 3)) for x in (2, 4, 6, 8))
    assert (gate.reward, gate.slip, back.wind[2, 3]) == (0.5, 2 / 3, 2)
    assert (portal.teleport, portal.exit_reward) == ((2, 1, 3), 3)
    assert (painted.look, painted.colour, trap.respawn) == ("planks", "#a82c26", True)
    assert [back.block_under((x, 1, 0)).exit_reward for x in (2, 3)] == [1, -1]
    for x, y, z in np.ndindex(10, 2, 4):
        assert back.palette[back.blocks[x, y, z]] == built.palette[built.blocks[x, y, z]]
    written = {line.partition(" = ")[0] for line in file.read_text("utf-8").splitlines()}
    unused = {"layers"} if grid == "map" else {"map", "heights"}
    assert set(LEVEL_KEYS) - written == {"legend", *unused} and "[legend]" in written
