"""The unit of a structured text: some words, and the context that they stand in."""

from dataclasses import dataclass, replace

PARAGRAPH = "paragraph"
HEADING = "heading"
ITEM = "item"  # of a list whose order says nothing
STEP = "step"  # of a numbered list
CELL = "cell"
KEY = "key"  # in JSON
VALUE = "value"
CODE = "code"


@dataclass(frozen=True, slots=True)
class Block:
    """`context` runs from the outermost inwards.

    It holds the headings and lead-ins above the block, and then a cell's row and column, or the
    path of a JSON key or value.
    """

    kind: str
    text: str
    context: tuple[str, ...] = ()
    start: int = 0  # of `text`, in the string that it was cut from
    label: str = ""  # the "2." of a step
    parent: int | None = None  # the start of the heading, lead-in or item that it stands under
    cell: tuple[int, int] | None = None  # its row and column; the header is row 0

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def until(self, source: str, end: int) -> "Block":
        return replace(self, text=source[self.start : end])
