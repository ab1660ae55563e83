"""Verdicts as text, as JSON and as a spreadsheet."""

import csv
import io
from collections.abc import Sequence
from textwrap import fill, indent
from typing import Any

from valuecraft.teaching.grading import Verdict
from valuecraft.world.text import number, printable


def as_text(verdict: Verdict) -> str:
    result = "passed" if verdict.passed else "not passed"
    if verdict.mistake:
        result += f" ({verdict.mistake})"
    lines = [f"{verdict.file}, {verdict.task}: {result}", ""]
    lines += [line if line[:1] == " " else fill(line, 96) for line in verdict.advice.split("\n")]
    if example := verdict.example:
        lines += ["", f"The smallest case is {example.setting}", "", f"At {example.block}:"]
        lines.append(_answer_line("yours", example.yours, example.your_arithmetic))
        lines.append(_answer_line("right", example.right, example.arithmetic))
    return printable("\n".join(lines))


def _answer_line(whose: str, answer: float | str, arithmetic: str) -> str:
    if isinstance(answer, str):
        head = f"  {whose}  {answer}, "
    elif arithmetic:
        head = f"  {whose}  {number(answer, 7)} = "
    else:
        head = f"  {whose}  {number(answer, 7)}"
    return head + indent(arithmetic, " " * (len(head) - 2)).lstrip()


def as_json(verdicts: Sequence[Verdict]) -> dict[str, Any]:
    """At the top level is the only verdict, or else the first that did not pass."""
    each = [
        {
            key: printable(part) if isinstance(part, str) else part
            for key, part in v._asdict().items()
        }
        | {"example": v.example and v.example._asdict()}
        for v in verdicts
    ]
    return min(each, key=lambda verdict: bool(verdict["passed"])) | {"verdicts": each}


def as_csv(verdicts: Sequence[Verdict]) -> str:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(["file", "task", "passed", "mistake", "advice"])
    for file, task, passed, mistake, advice, _ in verdicts:
        cells = file, task, str(passed).lower(), mistake or "", " ".join(advice.split())
        writer.writerow(map(_kept_as_text, cells))
    return text.getvalue()


def _kept_as_text(cell: str) -> str:
    """A spreadsheet would run a name that begins like a formula."""
    cell = printable(cell).replace("\n", "\\n")
    if cell.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + cell
    return cell
