import weakref

import numpy as np
from PIL import Image, ImageSequence

from valuecraft.viewer.shell.gif import write_gif


def square_at(x, colour=(200, 30, 30)):
    """On a background of speckles, which don't compress."""
    speckles = np.random.default_rng(0).integers(2, size=(40, 60))
    pixels = np.array([(0, 90, 0), (90, 160, 255)], np.uint8)[speckles]
    pixels[10:14, x : x + 4] = colour
    return Image.fromarray(pixels)


def test_a_gif_plays_back_its_pictures(tmp_path):
    late = square_at(30, (250, 250, 0))  # in a colour that the film does not begin with
    write_gif(
        [square_at(0), square_at(9), square_at(9), late, square_at(0)], tmp_path / "a.gif", 80
    )
    with Image.open(tmp_path / "a.gif") as film:
        assert film.info["loop"] == 0
        shown = [(f.convert("RGB"), f.info["duration"]) for f in ImageSequence.Iterator(film)]
    assert [duration for _, duration in shown] == [80, 160, 80, 80]
    meant = square_at(0), square_at(9), late, square_at(0)
    assert [frame.tobytes() for frame, _ in shown] == [each.tobytes() for each in meant]
    assert [file.name for file in tmp_path.iterdir()] == ["a.gif"]


def test_what_keeps_still_is_stored_once(tmp_path):
    write_gif([square_at(0)], tmp_path / "one.gif", 80)
    write_gif(map(square_at, range(51)), tmp_path / "many.gif", 80)
    one, many = ((tmp_path / name).stat().st_size for name in ("one.gif", "many.gif"))
    assert one > 40 * 60 / 8
    assert many - one < 50 * 60


def test_a_longer_film_holds_no_more_pictures_in_memory(tmp_path, monkeypatch):
    alive, counts, begin = weakref.WeakValueDictionary(), [], Image.Image.__init__

    def counted(picture):
        begin(picture)
        alive[id(picture)] = picture
        counts.append(len(alive))

    monkeypatch.setattr(Image.Image, "__init__", counted)
    write_gif((square_at(place % 50) for place in range(200)), tmp_path / "a.gif", 80)
    assert max(counts) < 20
