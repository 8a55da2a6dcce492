"""What a text holds besides its words: Markdown emphasis, citation marks and list numbers."""

import re

HIDDEN = "\x00"  # the tokeniser passes over it

_ANY = re.compile(r"[*_`\[【#)•¹²³⁴-⁹]|[0-9]\.\s|^[ \t]*[-+] ", re.MULTILINE)
_OPENS = re.compile(r"(?<![\w*`])(?:\*{1,3}|_{1,3}|`{1,3})(?=[^\s*_`])")
_CLOSES = re.compile(r"(?<=[^\s*_`])(?:\*{1,3}|_{1,3}|`{1,3})(?![\w*`])")
_BULLET = re.compile(
    r"^[ \t]{0,12}(?:#{1,6}|[*•+]|-(?![ ][0-9])|[a-z]\))(?=[ \t]+\S)", re.MULTILINE
)
_CITATION = re.compile(
    r"(?:\[(?:\^\w{1,20}|[1-9][0-9]{0,2}(?:[,–-] ?[0-9]{1,3}){0,9}|citation needed|note [0-9]+)\])+"
    r"|【[^【】]{1,60}†[^【】]{0,60}】|(?<=[a-z]{2}[.,;])[¹²³⁴-⁹][⁰¹²³⁴-⁹]?"
)
# After these, numbers in brackets are a value: x[1], "is [1, 2]".
_BEFORE_VALUE = re.compile(
    r"(?:(?<![\w'])(?:\w{1,2}|arr|argv|args)|_\w*|[=\[(]\s*|"
    r"\b(?:is|are|be|was|to|of|returns?|gives?|interval|range|list|array|vector|index)\s+)\Z"
)
_NUMBER = re.compile(
    r"(?:(?P<line>^[ \t]{0,12})|(?<=[.,;:!?] ))(?P<mark>\(?(?P<n>[0-9]{1,2})\)|(?P<m>[0-9]{1,2})\.)"
    r"(?=[ \t]+[^\s.,;:=+×/-])",
    re.MULTILINE,
)


def without_markup(text: str) -> str:
    """The text with `HIDDEN` in place of each character of markup, so that offsets hold.

    A number that opens the text, with no list after it, is kept: "6. I counted" is an answer.
    """
    if not _ANY.search(text):
        return text
    spans = [found.span() for found in _BULLET.finditer(text)] + _list_numbers(text)
    opens, closes = ([found.span() for found in own.finditer(text)] for own in (_OPENS, _CLOSES))
    if opens and closes:
        spans += opens + closes
    for found in _CITATION.finditer(text):
        start = found.start()
        if start and not _BEFORE_VALUE.search(text[max(0, start - 20) : start]):
            spans.append(found.span())
    characters = list(text)
    for start, end in spans:
        characters[start:end] = HIDDEN * (end - start)
    return "".join(characters)


def _list_numbers(text: str) -> list[tuple[int, int]]:
    """Those that open a line, and those within a line that count on from one another."""
    marks = list(_NUMBER.finditer(text))
    numbers = [int(mark["n"] or mark["m"]) for mark in marks]
    spans = []
    for n, mark in enumerate(marks):
        counts = (
            numbers[n] - 1 in numbers[max(0, n - 1) : n] or numbers[n] + 1 in numbers[n + 1 : n + 2]
        )
        if counts or (mark["line"] is not None and (mark["n"] or mark.start() or len(marks) > 1)):
            spans.append(mark.span("mark"))
    return spans
