"""The viewer's shape: jobs, new activities, and needing numpy alone."""

import re
import subprocess
import sys
from functools import partial
from threading import Event

import numpy as np
import pytest
from helpers import ROOT
from user import User, font

from valuecraft.viewer.drawing.font import CHARACTERS
from valuecraft.viewer.jobs import AtOnce, Job, Threads, Workers, in_one_step
from valuecraft.viewer.sim.activities.table import ACTIVITIES
from valuecraft.world.errors import InputError


def finish_all(workers):
    while workers.busy:
        with workers.frame():
            pass


@pytest.mark.parametrize("interrupt, wanted", [(True, [3]), (False, [1, 3])])
@pytest.mark.parametrize("kind", [Workers, Threads])
def test_the_newest_request_wins(kind, interrupt, wanted):
    job, told = Job(workers := kind()), []
    for number in (1, 2, 3):
        job.request(in_one_step(int, number), told.append, interrupt)
    finish_all(workers)
    assert told == wanted and job.result == 3


def test_the_last_result_stays_until_the_next_is_ready():
    job, may_finish = Job(workers := Threads()), Event()
    job.follow(partial(int, 1))
    finish_all(workers)
    slow = partial(may_finish.wait, 60)
    with workers.frame():
        assert job.follow(slow) == 1
    assert job.follow(slow) is not True and job.is_busy
    may_finish.set()
    finish_all(workers)
    assert job.follow(slow) is True and not job.is_busy


@pytest.mark.parametrize("kind", [Workers, Threads, AtOnce])
def test_a_job_that_fails_is_one_message(kind):
    def fail(error):
        raise error

    workers, told = kind(), []
    workers.complain = told.append
    for error in (InputError("No."), MemoryError()):
        Job(workers).request(in_one_step(fail, error))
        finish_all(workers)
    assert told[0] == "No." and "too little memory" in told[1]


def test_the_manual_s_new_activity_needs_only_its_file_and_one_line():
    manual = (ROOT / "docs/architecture.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.S)[1], new := {})
    ACTIVITIES.append(new["Quiz"])
    try:
        user = User("creeper")
        user.click("Activities", "Quiz")
        assert "values" not in user.frame.layers and "What is C worth?" in user.text("quiz")
        user.click("Reveal")
        assert "0.6561" in user.text("quiz")
        user.keys("g")
        assert user.text("help").index("Show the answer") < user.text("help").index("Pause")
        user.keys("escape escape")
        assert "values" in user.frame.layers
    finally:
        ACTIVITIES.remove(new["Quiz"])


WITH_NUMPY_ALONE = """
import sys, threading
sys.modules.update(dict.fromkeys(["PIL", "scipy", "numba", "matplotlib", "panda3d", "ursina"]))
threading.Thread.start = None
import numpy as np
import helpers, user
from valuecraft.viewer.drawing.font import Font
from valuecraft.viewer.jobs import Workers
from valuecraft.viewer.sim.activities.table import ACTIVITIES
from valuecraft.viewer.sim.host import Host

user.FONTS.append(Font({chr(int(code)): each for code, each in np.load(sys.argv[1]).items()}))
me = user.User("lake-4x4", host=Host(Workers()), overlays=["values", "heat", "arrows", "names"])

def do(keys):
    me.keys(keys)
    me.settle()
    me.wait(0.5)
    assert len(me.frame.layers["top bar: front"].quads) > 20

for kind in ACTIVITIES:
    me.click("Activities", kind.name)
    do("s")
    print(me.activity.name)
do("escape w 4 4 4")
print(round(me.solution.values[14], 4))
do("ctrl+l f f f f f f")
me.until(lambda: me.activity.training[0] > 0)
do("e 4")
me.click((1, 1, 0))
do("escape l")
do("escape ctrl+t")
do("enter")
do("2")
print(me.sim.lesson.slide.lesson.title)
me = user.User(helpers.flat("S" + "/".join(["." * 100] * 100)[1:-1] + "G"), host=Host(Workers()))
do("v")
print("far" in me.frame.layers)
"""


def test_every_activity_runs_on_numpy_alone_with_no_threads(tmp_path):
    masters = {str(ord(each)): font().master(each) for each in CHARACTERS}
    np.savez(tmp_path / "font.npz", **masters)
    command = [sys.executable, "-c", WITH_NUMPY_ALONE, tmp_path / "font.npz"]
    done = subprocess.run(command, cwd=ROOT / "tests", capture_output=True, text=True)
    assert done.stderr == ""
    # Two sweeps give s14 1/3, and then 1/3 + 0.99 × 1/3 × 1/3.
    names = [kind.name for kind in ACTIVITIES]
    assert done.stdout.splitlines() == [
        *names,
        "0.4433",
        "Rewards, and why we discount them",
        "True",
    ]
