"""Writing a picture to a file, so that it appears whole or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from valuecraft.world.errors import InputError


@contextmanager
def draft_of(file: Path, suffixes: Sequence[str]) -> Iterator[Path]:
    """A path to write to, with a lower-case suffix. It replaces the file if all goes well."""
    if file.suffix.lower() not in suffixes:
        choices = f"{', '.join(suffixes[:-1])} or {suffixes[-1]}"
        raise InputError(f"{file}: can't tell what to make. End the name with {choices}.")
    try:
        with TemporaryDirectory(dir=file.parent, prefix=".valuecraft-") as folder:
            draft = Path(folder, "draft" + file.suffix.lower())
            yield draft
            draft.replace(file)
    except OSError as error:
        mend = "Choose a file in a folder that exists and can be written to."
        raise InputError(f"{file}: can't be written: {error.strerror or error}. {mend}") from None
