"""The text that a program is given, and the text that it answers with."""

import re
from pathlib import Path

import numpy as np

from .._text import read_text
from .._validation import BadInput
from ..metrics.arrays import Array
from .separation import BadAnswer, Separation

# Formatted in one call, which is quicker than a row at a time and still takes little memory.
_VALUES_AT_ONCE = 2**16
# The size limit of the output. An answer has no more values than the input, but may be padded.
_BYTES_A_VALUE, _SPARE_BYTES = 100, 2**20
# The D of 1.0D-01, which is how Fortran writes the exponent of a double.
_FORTRAN_EXPONENT = re.compile(r"(?<=[\d.])[Dd](?=[+-]?\d)")
_ONLY_NUMBERS = "Write only numbers, with commas or spaces between them"
_NO_NAMES = f"{_ONLY_NUMBERS}: in R, write.table(x, file, row.names = FALSE, col.names = FALSE)."
# How a cell that is no number looks, what to call it, and what to do.
_OTHER_FORMS = (
    (r"NA", "a missing value", "The method failed, or left part of its answer unset"),
    (r".*\d ?[+-] ?[\d.]+([eE][+-]?\d+)?(i|j|im)", "complex numbers", "The mixture is real"),
    (r".*\d;.*", "semicolons", f"{_ONLY_NUMBERS}, and with a decimal point"),
    (r"[-+\d.eE]+\s[-+\d.eE\s]+", "both commas and spaces", "Use one, and a decimal point"),
    (r"\[.*|.*\]", "brackets", _ONLY_NUMBERS),
    (r'"-?\d*\.\d[-+\deE]*"', "quoted numbers", _ONLY_NUMBERS),
)


def write_input(path: Path, X: Array) -> None:
    """One sample a row. Seventeen digits give back every double exactly."""
    row, step = b",".join([b"%.17g"] * len(X)) + b"\n", _VALUES_AT_ONCE // len(X) + 1
    with path.open("wb") as stream:
        for start in range(0, X.shape[1], step):
            block = X.T[start : start + step]
            stream.write(row * len(block) % tuple(block.ravel().tolist()))


def read_output(path: Path, n_channels: int, n_samples: int) -> Separation:
    """The sources or the unmixing, told apart by shape. Orientation is never guessed."""
    try:
        text = read_text(path, _BYTES_A_VALUE * n_channels * n_samples + _SPARE_BYTES)
    except BadInput as error:
        raise BadAnswer(f"The output {error}") from None
    table = _numbers(text)
    # A header or row names such as 1, 2, 3 could be mistaken for one more output.
    for edge, what in ((table[0], "a header"), (table[:, 0], "row names")):
        if len(edge) > 2 and edge[0] in (0, 1) and (np.diff(edge) == 1).all():
            start = ", ".join(f"{value:g}" for value in edge[:3])
            raise BadAnswer(f"The output has {what}: {start}, …. {_NO_NAMES}")

    def part(rows: int, columns: int) -> str | None:
        if columns == n_channels and rows <= n_channels:
            return "unmixing"
        return "sources" if rows == n_samples and columns <= n_channels else None

    rows, columns = table.shape
    if part(rows, columns) == "unmixing":
        return Separation(unmixing=table)
    if part(rows, columns) == "sources":
        return Separation(sources=np.ascontiguousarray(table.T))
    advice = "Give it no header or row names."
    if transposed := part(columns, rows):
        advice = f"If it is the {transposed}, transpose it."
    raise BadAnswer(
        f"The output is {rows} × {columns}. It must be the unmixing (outputs × {n_channels}) or "
        f"the sources ({n_samples} × outputs), with at most {n_channels} outputs. {advice}"
    )


def _numbers(text: str) -> Array:
    # Octave's save begins with comments, and a C++ loop often ends each row with its separator.
    lines = ["" if line[:2] == "# " else line.rstrip(", \t") for line in text.splitlines()]
    rows = list(filter(None, lines))
    if not rows:
        raise BadAnswer("The output is empty. Close the file before the job ends.")
    delimiter = "," if "," in rows[0] else None
    try:
        return np.loadtxt(map(_with_e_exponents, rows), delimiter=delimiter, comments=None, ndmin=2)
    except ValueError as error:
        cause = _cause(lines, delimiter) or f"cannot be read: {error}"
        raise BadAnswer(f"The output {cause}") from None


def _with_e_exponents(text: str) -> str:
    # Looking for the letter is much quicker than the pattern, and an answer may have many rows.
    if "D" in text or "d" in text:
        return _FORTRAN_EXPONENT.sub("e", text)
    return text


def _cause(lines: list[str], delimiter: str | None) -> str | None:
    """What is wrong with the first line that is not a row of the table."""
    width = None
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        cells = [cell.strip() for cell in line.split(delimiter)]
        where = f"on line {number}: {line if len(line) <= 60 else line[:60] + '…'!r}."
        if bad := [cell for cell in cells if not _is_number(cell)]:
            for form, what, advice in _OTHER_FORMS:
                if re.fullmatch(form, bad[0][:100]):
                    return f"has {what} {where} {advice}."
            # pandas numbers its columns, after an empty corner.
            if width is None and (bad == cells or cells[:3] == ["", "0", "1"]):
                return f"has a header {where} {_NO_NAMES}"
            if not any(_is_number(each.split(delimiter)[0]) for each in lines if each):
                return f"has row names {where} {_NO_NAMES}"
            return f"has {bad[0][:30]!r}, which is not a number, {where} {_ONLY_NUMBERS}."
        if width not in (None, len(cells)):
            return f"has rows of {width} numbers, and then one of {len(cells)} {where}"
        width = len(cells)
    return None


def _is_number(cell: str) -> bool:
    try:
        float(_with_e_exponents(cell))
    except ValueError:
        return False
    return True
