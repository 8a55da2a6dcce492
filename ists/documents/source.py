"""A document as blocks, or as lines where its format has no paragraphs."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from ists.comparing.structure.blocks import Block
from ists.comparing.structure.data import code_blocks, delimited_blocks, json_blocks, language_of
from ists.comparing.structure.plain_text import Line, items_of
from ists.comparing.text import COLOUR
from ists.errors import FormatError, PairError

MAX_WORDS = 500_000
MAX_CHARACTERS = 10 * MAX_WORDS
MAX_BLOCKS = 200_000  # lines, paragraphs, rows or values

_LINE_END = re.compile(r"\r\n?")  # not the form feed, which no editor counts
_SEPARATORS = {".csv": ",", ".tsv": "\t"}


@dataclass(frozen=True)
class Source:
    name: str
    items: Sequence[Line | Block]
    warnings: tuple[str, ...] = ()
    text: str = ""  # where the lines of the items are those of a text that people edit

    def __post_init__(self) -> None:
        texts = [item.text for item in self.items if item.text or isinstance(item, Block)]
        borders = sum(len(item.cells[1:]) for item in self.items if isinstance(item, Block))
        refuse_past(sum(map(len, map(str.split, texts))) - borders, MAX_WORDS, "words", self.name)
        refuse_past(sum(map(len, texts)), MAX_CHARACTERS, "characters", self.name)
        refuse_past(len(texts), MAX_BLOCKS, "lines, paragraphs or values", self.name)


def text_source(text: object, name: str) -> Source:
    if not isinstance(text, str):
        problem = f"{name} is of type {type(text).__name__}, not text. Give it as a string."
        raise PairError("not_text", problem)
    return plain_source(text, "", name)


def plain_source(text: str, file_name: str, name: str) -> Source:
    """Read a text as data, code or prose, according to the file's name."""
    text, suffix = checked(text, name), PurePath(file_name).suffix.lower()
    if suffix in _SEPARATORS or text.lstrip()[:1] in ("{", "["):
        refuse_past(text.count(_SEPARATORS.get(suffix, ",")), MAX_WORDS, "values", name)
    items: Iterable[Line | Block]
    if suffix in _SEPARATORS:
        items = delimited_blocks(text, _SEPARATORS[suffix])
    elif file_name and (language := language_of(file_name)):
        items = json_blocks(text) or code_blocks(text, 1, language)
    else:
        items = items_of(text)
    return Source(name, list(items), text=text)


def checked(text: str, name: str) -> str:
    """The text with plain line ends, if it is within the limits."""
    refuse_past(len(text), MAX_CHARACTERS, "characters", name)
    refuse_past(len(text.split()), MAX_WORDS, "words", name)
    plain = _LINE_END.sub("\n", COLOUR.sub("", text.lstrip("\ufeff")))
    refuse_past(plain.count("\n"), MAX_BLOCKS, "lines", name)
    return plain


def refuse_past(count: int, limit: int, things: str, name: str) -> None:
    if count > limit:
        problem = f"it is over the limit of {limit:,} {things}"
        raise FormatError.at(name, None, problem, "Compare it a part at a time.")
