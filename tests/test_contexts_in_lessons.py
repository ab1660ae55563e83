import pytest
from user import User

import valuecraft as vc
from valuecraft.levels.catalog import Catalog
from valuecraft.teaching.lesson import read_lesson

# 3,1,2 is 15 moves from the goal by way of the key, and 7 with it in hand.
NO_KEY, WITH_KEY = f"{0.95**14:.4}", f"{0.95**6:.4}"


def lesson_of(tmp_path, lines, level="key-and-door"):
    (tmp_path / "a.toml").write_text(f'[[step]]\nlevel = "{level}"\n{lines}\n', "utf-8")
    return tmp_path / "a.toml"


@pytest.mark.parametrize(
    ("keys", "blanks", "said"),
    [
        ("", "{value 3,1,2} {value 3,1,2 keys=gold}", f"{NO_KEY} {WITH_KEY}"),
        ('context = "keys=gold"', "{value 3,1,2} {value 3,1,2 start}", f"{WITH_KEY} {NO_KEY}"),
        ('start = "3,1,2 keys=gold"', "{value} {q 3,1,2 east}", f"{WITH_KEY} {WITH_KEY}"),
        ('start = "3,1,2"', "{action} {action keys=gold}", "west east"),
    ],
)
def test_a_blank_speaks_of_a_block_in_a_context(keys, blanks, said, tmp_path):
    user = User.in_lesson(lesson_of(tmp_path, f'caption = "{blanks}"\n{keys}'))
    assert user.sim.lesson.words(user.sim.base) == said


@pytest.mark.parametrize(
    ("level", "lines", "said"),
    [
        ("key-and-door", 'context = "keys=red"', "line 3: in step 1, .* keys= takes"),
        ("key-and-door", 'equation = "7,1,2"', r'\(no key\).* as in "7,1,2 keys=gold"'),
        ("against-the-clock", 'start = "left=0"', "ends with no time left"),
        ("creeper", 'beside = "start"', "only one context"),
        ("creeper", 'sees = "cell"', '"state" or "position"'),
        ("creeper", 'sees = "position"\nmethod = "value-iteration"', "takes no sees"),
    ],
)
def test_a_context_that_cannot_be_is_pointed_at(level, lines, said, tmp_path):
    with pytest.raises(vc.InputError, match=said):
        read_lesson(lesson_of(tmp_path, f'{lines}\ncaption = "Hi"', level), Catalog())


@pytest.mark.parametrize(
    "keys",
    [
        'context = "keys=gold"\nbeside = "start"\nequation = "3,1,2 start"',
        'start = "0,1,1 keys=gold"\nequation = "7,1,2"',
        'sees = "position"\nepisodes = 2',
    ],
)
def test_a_saved_step_keeps_its_contexts_and_what_its_learner_sees(keys, tmp_path):
    file = lesson_of(tmp_path, f'caption = "Hi"\n{keys}')
    User.in_lesson(file).keys("ctrl+k")
    given, saved = (step.scene for step in read_lesson(file, Catalog()).steps)
    for name in "context", "beside", "start", "pinned":
        assert getattr(saved, name) == getattr(given, name)
    assert not given.learner_options or saved.learner_options.sees == "position"


def test_a_step_that_is_saved_while_paused_shows_the_context_that_was_on_screen(tmp_path):
    user = User.in_lesson(file := lesson_of(tmp_path, 'caption = "Hi"\nstart = "1,1,1"'))
    while user.game.context == 0:
        user.tick(0.2)
    user.playback.paused = True
    user.keys("ctrl+k")
    again = User.in_lesson(file, 1)
    assert again.world.contexts.words(again.game.context) == "gold key"
