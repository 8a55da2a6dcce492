"""The unit of a structured text: some words, and the context that they stand in."""

from dataclasses import dataclass

PARAGRAPH = "paragraph"
HEADING = "heading"
ITEM = "item"  # of a list whose order says nothing
STEP = "step"  # of a numbered list
CELL = "cell"
VALUE = "value"  # of a JSON key
CODE = "code"


@dataclass(frozen=True, slots=True)
class Block:
    """`context` runs from the outermost inwards.

    It holds the headings and lead-ins above the block, and then a cell's row and column, or a
    value's keys.
    """

    kind: str
    text: str
    context: tuple[str, ...] = ()
    start: int = 0  # of `text`, in the string that it was cut from
    label: str = ""  # the "2." of a step

    @property
    def end(self) -> int:
        return self.start + len(self.text)
