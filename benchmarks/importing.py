"""From a Minecraft build to a level, and to its values.

    uv run benchmarks/importing.py FILE...

The targets: a house imports in about a second; 256³ is solved in about 10 s, within 2 GB.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

# The real program, which says how much memory it took. `resource` is not on Windows.
MAIN = """
import atexit, resource, sys
atexit.register(lambda: print(resource.getrusage(0).ru_maxrss / 1024, file=sys.stderr))
from valuecraft.cli import main; main()
"""


def command(*arguments: object) -> str:
    began = time.perf_counter()
    words = [sys.executable, "-c", MAIN, *map(str, arguments)]
    megabytes = float(subprocess.run(words, check=True, capture_output=True).stderr)
    return f"{arguments[0]} {time.perf_counter() - began:5.2f} s {megabytes:4.0f} MB"


def main() -> None:
    for file in map(Path, sys.argv[1:]):
        with tempfile.TemporaryDirectory() as folder:
            imported = command("import", file, "-o", Path(folder, "level.toml"))
        print(f"{file.name[:28]:28}  {imported}  {command('solve', file)}")


if __name__ == "__main__":
    main()
