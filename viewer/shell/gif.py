"""Writing a GIF a frame at a time. Pillow's `save_all` can hold the whole film in memory."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np
from PIL import GifImagePlugin, Image

SAMPLES = 12  # pictures that the palette is chosen from, at the least
UNCHANGED = 255  # the palette's last place, which lets the frame before show through


def write_gif(pictures: Iterable[Image.Image], file: Path, milliseconds: int) -> None:
    """One palette serves all the frames, so that what keeps still costs nothing after the first."""
    with TemporaryFile(dir=file.parent) as store, file.open("wb") as gif:
        reel = _Reel(store, pictures)
        palette = _palette(reel)
        frames = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in reel)
        before = None
        for frame, repeats in groupby(frames):
            duration = milliseconds * sum(1 for _ in repeats)
            if before is None:
                header, _ = GifImagePlugin.getheader(frame, info={"loop": 0})
                gif.writelines(header + GifImagePlugin.getdata(frame, duration=duration))
            else:
                gif.writelines(_changes(before, frame, duration))
            before = frame
        gif.write(b";")


class _Reel:
    """Pictures that wait on the disk, as the palette can't be chosen until the film has ended."""

    def __init__(self, store: IO[bytes], pictures: Iterable[Image.Image]) -> None:
        self.store = store
        self.lengths: list[int] = []
        for picture in pictures:
            self.size = picture.size
            self.lengths.append(store.write(zlib.compress(picture.tobytes(), 1)))

    def __len__(self) -> int:
        return len(self.lengths)

    def __getitem__(self, place: int) -> Image.Image:
        self.store.seek(sum(self.lengths[:place]))
        pixels = zlib.decompress(self.store.read(self.lengths[place]))
        return Image.frombytes("RGB", self.size, pixels)

    def __iter__(self) -> Iterator[Image.Image]:
        return (self[place] for place in range(len(self)))


def _palette(reel: _Reel) -> Image.Image:
    places = range(0, len(reel), max(1, len(reel) // SAMPLES))
    width, height = reel.size[0] // 2, reel.size[1] // 2
    sheet = Image.new("RGB", (width, height * len(places)))
    for row, place in enumerate(places):
        small = reel[place].resize((width, height), Image.Resampling.NEAREST)
        sheet.paste(small, (0, row * height))
    return sheet.quantize(UNCHANGED, Image.Quantize.MAXCOVERAGE, kmeans=0)


def _changes(before: Image.Image, frame: Image.Image, duration: int) -> list[bytes]:
    """The smallest box round the pixels that differ, and in it only those."""
    differs = np.asarray(frame) != np.asarray(before)
    box = Image.fromarray(differs).getbbox()
    assert box is not None
    patch = Image.fromarray(np.where(differs, np.asarray(frame), UNCHANGED)).crop(box)
    return GifImagePlugin.getdata(patch, box[:2], duration=duration, transparency=UNCHANGED)
