"""Channels and spans as people type them: "Fp1, Fp2, 5-8" and "10-12.5"."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from unbraid.data.errors import InputError

_TO = r"\s*(?:-|\N{EN DASH}|\.\.|\bto\b)\s*"
_TIME = r"(?:\d{1,18}:){0,2}(?:\d{1,18}(?:\.\d+)?|\.\d+)"
_NUMBERS = re.compile(rf"(\d{{1,18}})(?:{_TO}(\d{{1,18}}))?")
_SPAN = re.compile(rf"({_TIME})?\s*s?{_TO}(?:({_TIME})\s*s?|end)?", re.I)


def plain_name(name: str) -> str:
    """Without the letter case, and the dots that pad an EDF label."""
    return " ".join(name.casefold().split()).strip(".")


def items_of(text: str) -> list[str]:
    return [item.strip() for item in text.replace(";", ",").split(",") if item.strip()]


def numbers_in(item: str, count: int, noun: str) -> range | None:
    """The places, from 0, that "3" or "5-8" means. None if `item` is anything else."""
    if not (found := _NUMBERS.fullmatch(item)):
        return None
    first, last = int(found[1]), int(found[2] or found[1])
    if not 1 <= first <= last <= count:
        raise InputError(f"There is no {noun} {item}: they count from 1 to {count}.")
    return range(first - 1, last)


def find_channel(name: str, names: Sequence[str]) -> int | None:
    if name in names:
        return names.index(name)
    alike = [place for place, other in enumerate(names) if plain_name(other) == plain_name(name)]
    return alike[0] if len(alike) == 1 else None


def parse_channels(text: str, names: Sequence[str], title: str) -> list[int]:
    """Rising places from 0. A name goes before a number that is spelled the same."""
    chosen: set[int] = set()
    for item in [text] if text in names else items_of(text):
        if (place := find_channel(item, names)) is not None:
            chosen.add(place)
        elif numbers := numbers_in(item, len(names), "channel"):
            chosen.update(numbers)
        else:
            known = get_close_matches(item, names[:1024]) or names[:3]
            raise InputError(f"{title} has no channel {item!r}; it has {', '.join(known)} and so on.")
    return sorted(chosen)


def format_channels(places: Iterable[int], names: Sequence[str]) -> str:
    """What `parse_channels` reads back. A name that it would cut in two is given by its number."""
    return ", ".join(
        names[place] if items_of(names[place]) == [names[place]] else f"{place + 1}-{place + 1}"
        for place in sorted(places)
    )


def parse_spans(text: str, samples: int, rate: float | None, title: str) -> list[range]:
    """Rows, from times in seconds or h:mm:ss, or from sample counts without a rate. Either end may be open."""
    scale, unit = (rate, "s") if rate else (1.0, "samples")
    spans = []
    for item in items_of(text):
        if not (found := _SPAN.fullmatch(item)):
            raise InputError(
                f"{text!r} is not a span; write its start and end, such as 10-62.5 or 1:30-2:00."
            )
        start = round(_seconds(found[1] or "0") * scale)
        stop = min(samples, round(_seconds(found[2]) * scale)) if found[2] else samples
        if start >= stop:
            raise InputError(f"{title} lasts {samples / scale:,g} {unit}, so the span {item} holds nothing.")
        spans.append(range(start, stop))
    return spans


def format_spans(spans: Iterable[range], rate: float | None) -> str:
    """What `parse_spans` reads back, to the sample."""
    digits = len(str(int(rate))) if rate else 0
    return ", ".join(
        "-".join(f"{row / (rate or 1):.{digits}f}" for row in (span.start, span.stop)) for span in spans
    )


def _seconds(time: str) -> float:
    return float(sum(float(part) * 60**power for power, part in enumerate(reversed(time.split(":")))))
