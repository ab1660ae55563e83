"""A virtual screen, on which the real window is driven with xdotool."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ImageGrab


class Desktop:
    def __init__(self, display, home):
        self.display, self.home = display, home
        plain = {key: value for key, value in os.environ.items() if not key.startswith("XDG_")}
        self.environment = plain | {"DISPLAY": display, "HOME": str(home)}

    def run(self, *command, **options):
        words = list(map(str, command))
        done = subprocess.run(
            words, env=self.environment, capture_output=True, text=True, **options
        )
        return done.stdout

    def do(self, *words):
        self.run("xdotool", *words, check=True)
        time.sleep(0.15)

    @property
    def windows(self):
        return self.run("xdotool", "search", "--name", "Valuecraft: ").split()

    @property
    def box(self):
        """The newest window's left, top, width and height."""
        lines = self.run("xdotool", "getwindowgeometry", "--shell", self.windows[-1]).split()
        return [int(line.partition("=")[2]) for line in lines[1:5]]

    def point_at(self, x, y):
        left, top, *_ = self.box
        self.do("mousemove", int(left + x), int(top + y))

    def click(self, x, y):
        self.point_at(x, y)
        self.do("click", 1)

    def pixels(self):
        left, top, width, height = self.box if self.windows else (0, 0, 1, 1)
        screen = np.asarray(ImageGrab.grab(xdisplay=self.display), dtype=int)
        return screen[top : top + height, left : left + width]

    def wait_for(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        while not condition(self.pixels()):
            assert time.monotonic() < deadline, "It never appeared."
            time.sleep(0.05)

    @contextmanager
    def started(self, *arguments):
        """The program, which is killed if it is still running at the end."""
        (folder := self.home / "work").mkdir(exist_ok=True)
        command = [Path(sys.executable).with_name("valuecraft"), *arguments]
        others = len(self.windows)
        with subprocess.Popen(
            command,
            cwd=folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as program:
            try:
                self.wait_for(lambda pixels: len(self.windows) > others and pixels.std() > 10)
                self.point_at(400, 2)
                yield program
            finally:
                program.kill()
        self.wait_for(lambda _: len(self.windows) <= others)

    @contextmanager
    def running(self, *arguments, quit_keys="ctrl+q"):
        """The program, which must quit cleanly at the end."""
        with self.started(*arguments) as program:
            yield
            self.do("key", quit_keys)
            assert (program.communicate(timeout=20)[0], program.returncode) == (b"", 0)
            assert list((self.home / "work").iterdir()) == []


@contextmanager
def virtual_screen(home, size, *options):
    command = ["Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", f"{size}x24", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield Desktop(f":{server.stdout.readline().strip()}", home)
        finally:
            server.terminate()


def creeper(pixels):
    return (pixels[..., 1] > 170) & (pixels[..., 0] < 70) & (pixels[..., 2] < 100)


def lava(pixels):
    return ((pixels[..., 0] > 200) & (pixels[..., 1] < 170) & (pixels[..., 2] < 60)).sum()
