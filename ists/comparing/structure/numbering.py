"""Recognises list labels and page numbers, and writes the counters of automatic lists.

A figure, letter or sign is a label only if it counts on from its neighbours: "12. That is the
answer" opens with a number, and "+ 5 V" with a sign.
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from ists.text.numerals import roman_value

BULLETS = frozenset("*•◦▪●‣·\uf0b7")  # never anything else
SIGNS = frozenset("-–+")
LABEL = (
    r"[-–+*•◦▪●‣·\uf0b7]"
    r"|\d{1,3}(?:\.\d{1,3})+\.?"
    r"|(?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})[.)]"
    r"|\((?:\d{1,3}|[a-zA-Z]|[ivx]{2,5}|[IVX]{2,5})\)"
    r"|[Ss]tep[ ]\d{1,2}[.:]"
)

_LARGEST_ROMAN = 20  # so that "c" and "d" are only letters
_COUNTER = re.compile(r"\d+(?:\.\d+)*|[a-zA-Z]+(?=[.)]*$)")

_Count = tuple[str, tuple[int, ...]]  # a way of counting, and how far it has come

PAGE = "\0"  # stands for the number of a page, or of all pages
_PAGE_NUMBER = re.compile(r"(?i)(?:\bpage ?|\bp\. ?)?\0(?: ?(?:of|/) ?(?:\d+|\0))?")

_NUMERALS = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_NUMERALS |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_LARGEST = 4000


def counting(labels: Sequence[str]) -> list[bool]:
    """Tell for the opening of each line, in order, whether it is a list label.

    Its neighbours are the nearest that count in the same way, so lists may be nested.
    """
    counts = [label in BULLETS for label in labels]
    latest: dict[str, list[tuple[int, tuple[int, ...]]]] = defaultdict(list)
    for n, label in enumerate(labels):
        for style, count in _counts_of(label):
            # A nested list of the same style may lie between two items.
            for earlier, before in latest[style][-1 if style in SIGNS else -12 :]:
                if _follows(before, count):
                    counts[earlier] = counts[n] = True
            latest[style].append((n, count))
    return counts


def _counts_of(label: str) -> list[_Count]:
    """The ways in which a label may count: an "i" is the ninth letter or the first numeral."""
    if label in SIGNS:
        return [(label, ())]
    if not (counter := _COUNTER.search(label)):
        return []
    if counter[0][0].isdigit():
        return [("figures", tuple(map(int, counter[0].split("."))))]
    letters = counter[0].lower()
    counts: list[_Count] = [("letters", (ord(letters) - 96,))] if len(letters) == 1 else []
    if (value := roman_value(letters)) and value <= _LARGEST_ROMAN:
        counts.append(("numerals", (value,)))
    return counts


def _follows(before: tuple[int, ...], count: tuple[int, ...]) -> bool:
    """Whether a count follows another, as 4.2 does 4.1.3. Markdown lets every item be "1."."""
    if count == before:
        return count in ((), (1,))
    if count == (*before, 1):
        return True
    depth = len(count) - 1
    return len(before) > depth and count == (*before[:depth], before[depth] + 1)


def counter(number: int, style: str) -> str:
    if style in ("none", "decimalZero"):
        return "" if style == "none" else f"{number:02}"
    if not (0 < number < _LARGEST and style.endswith(("Letter", "Roman"))):
        return str(number)
    if style.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        text = ""
        for numeral, value in _NUMERALS.items():
            times, number = divmod(number, value)
            text += numeral * times
    return text.upper() if style.startswith("upper") else text


def without_page_number(text: str) -> str:
    return " ".join(_PAGE_NUMBER.sub("", text).split()).strip("-–—|·•,()[] ")
