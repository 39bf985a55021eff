"""The names of files and of channels."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from unbraid.data.channels import distinct


def as_text(name: str) -> str:
    """A file name on Linux may hold bytes that are not text, which no report could store."""
    return name.encode(errors="replace").decode()


def channel_names(paths: Sequence[Path], counts: Sequence[int]) -> list[str]:
    """Distinct names for files of `counts` channels. One file's channels are left to be numbered."""
    if len(paths) == 1 and counts[0] > 1:
        return []
    names = [
        as_text(path.stem if count == 1 else f"{path.stem} {number}")
        for path, count in zip(paths, counts, strict=True)
        for number in range(1, count + 1)
    ]
    return distinct(names)


def as_first_named(names: Sequence[str]) -> list[str]:
    """Undoes `distinct`."""
    stems = [re.sub(r" \(\d+\)$", "", name) for name in names]
    uses = Counter(stems)
    return [stem if uses[stem] > 1 else name for stem, name in zip(stems, names, strict=True)]


def numbered(stem: str, count: int) -> list[str]:
    """As source_01, source_02 and so on, with enough digits to sort in order."""
    digits = max(2, len(str(count)))
    return [f"{stem}_{number:0{digits}}" for number in range(1, count + 1)]


def natural_order(path: Path) -> list[int | str]:
    parts = re.split(r"([0-9]+)", str(path).casefold())
    return [int(part) if place % 2 else part for place, part in enumerate(parts)]
