"""The task's `.wa` alignment files. They look like XML and are not, so they are read by line."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ists.alignment import MAX_SCORE, NOALI, RELATIONS, TAGS, Alignment, Link, Sentence
from ists.atomic import atomic_file
from ists.errors import FormatError
from ists.study.formats.sentence_files import read_lines

_OPENING = re.compile(r'<sentence\s+id="([^"]+)"')
_TOKEN = re.compile(r"([0-9]{1,9})\s+(\S.*?)(?:\s+:.*)?$")
_SCORE = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+)(e-[0-9]+)?")
_SECTIONS = ("source", "translation", "alignment")
_READ_RELATIONS = (*RELATIONS, NOALI, "ALIC")  # ALIC is from the 2015 edition
_LINK_FORM = "Write it as in '1 2 <==> 3 // EQUI // 5 // comment'."


def read_wa(path: Path) -> list[Alignment]:
    """Every pair in the file, with links as written. Sentences come without chunks."""
    alignments: dict[str, Alignment] = {}
    lines = (_Line(path, n, x.strip()) for n, x in enumerate(read_lines(path), 1) if x.strip())
    for line in lines:
        if opening := _OPENING.match(line.text):
            if opening[1] in alignments:
                raise line.error(f"pair id {opening[1]!r} is used twice", "Give each its own id.")
            alignments[opening[1]] = _pair(opening[1], line, lines)
        elif not line.text.startswith(("//", "#", "<?xml")):
            remedy = 'A .wa file is a series of blocks that start with <sentence id="1" status="">.'
            raise line.error(f"{line.text[:40]!r} stands outside any pair", remedy)
    if not alignments:
        raise FormatError.at(path, None, "there are no pairs", "Check that it is a .wa file.")
    return list(alignments.values())


def write_wa(path: Path, alignments: Iterable[Alignment]) -> None:
    """Write a file that the official scorer accepts, with NOALI lines for what is unaligned."""
    with atomic_file(path) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as out:
        out.writelines(format_alignment(alignment) for alignment in alignments)


def format_alignment(alignment: Alignment) -> str:
    """One `<sentence>` block."""
    a, b = (Sentence(tuple(map(_inert, side.tokens))) for side in (alignment.a, alignment.b))
    lines = [f'<sentence id="{alignment.id}" status="">', f"// {a.text}", f"// {b.text}"]
    for section, sentence in (("source", a), ("translation", b)):
        tokens = (f"{n} {token} : " for n, token in enumerate(sentence.tokens, start=1))
        lines += [f"<{section}>", *tokens, f"</{section}>"]
    links = (_format_link(link, a, b) for link in alignment.with_unaligned().links)
    lines += ["<alignment>", *links, "</alignment>", "</sentence>", "", "", ""]
    return "\n".join(lines)


def _inert(token: str) -> str:
    """Keep a token from reading as the format's markup, which has no escapes of its own.

    The official scorer looks for `<==>` and `sentence id="` anywhere in a line.
    """
    token = re.sub(r"[\s\x00-\x1f\x7f-\x9f]", "_", token)
    token = re.sub(r"<(?===>|/?(?:sentence|source|translation|alignment))", "&lt;", token)
    return token.replace('id="', "id=&quot;")


def _format_link(link: Link, a: Sentence, b: Sentence) -> str:
    left, right = (" ".join(str(i + 1) for i in side) or "0" for side in (link.a, link.b))
    score = f"{link.score:.6g}" if link.aligned else "NIL"
    texts = (a.text_at(link.a) or "-not aligned-", b.text_at(link.b) or "-not aligned-")
    comment = re.sub(r"/(?=/)", "/ ", " <==> ".join(texts))
    return (
        f"{left} <==> {right} // {'_'.join((link.relation, *link.tags))} // {score} // {comment} "
    )


class _Line(NamedTuple):
    path: Path
    number: int
    text: str

    def error(self, problem: str, remedy: str) -> FormatError:
        return FormatError.at(self.path, self.number, problem, remedy)


def _pair(pair_id: str, opening: _Line, lines: Iterator[_Line]) -> Alignment:
    """It takes the `lines` up to `</sentence>`."""
    sections: dict[str, list[_Line]] = {name: [] for name in _SECTIONS}
    comments, section, text = list[str](), "", ""
    for line in lines:
        if (text := line.text) == "</sentence>" or _OPENING.match(text):
            break
        if text.startswith("<") and text.strip("</>") in _SECTIONS:
            section = "" if text.startswith("</") else text.strip("</>")
        elif text.startswith("//"):
            comments.append(text[2:])
        elif section:
            sections[section].append(line)
        else:
            remedy = "Move it inside <source>, <translation> or <alignment>, or remove it."
            raise line.error(f"{text[:40]!r} is in no section", remedy)
    # Some systems leave the token lists out; the two comment lines hold the same tokens.
    written = zip(_SECTIONS[:2], [*comments, "", ""], strict=False)
    a, b = (Sentence(tuple(_tokens(sections[name])) or tuple(x.split())) for name, x in written)
    links = tuple(_link(line, a, b) for line in sections["alignment"])
    if text != "</sentence>":
        remedy = "Add </sentence>, or check that the file was not cut short."
        raise opening.error(f"pair {pair_id!r} is never closed", remedy)
    return Alignment(pair_id, a, b, links)


def _tokens(lines: Iterable[_Line]) -> Iterator[str]:
    for n, line in enumerate(lines, start=1):
        if not (match := _TOKEN.match(line.text)) or int(match[1]) != n:
            remedy = f"Write it as '{n} word : '."
            raise line.error(f"expected token {n}, found {line.text[:40]!r}", remedy)
        yield match[2]


def _link(line: _Line, a: Sentence, b: Sentence) -> Link:
    fields = [part.strip() for part in line.text.split("//", 3)]
    if len(fields) < 3 or fields[0].count("<==>") != 1:
        raise line.error(f"{line.text[:40]!r} is not a link", _LINK_FORM)
    first, second = map(str.strip, fields[0].split("<==>"))
    positions = _positions(line, first, a, "first"), _positions(line, second, b, "second")
    labels, score = fields[1].split("_"), "0" if fields[2] == "NIL" else fields[2]
    relations = [label for label in labels if label not in TAGS]
    if len(relations) != 1 or relations[0] not in _READ_RELATIONS:
        remedy = f"Use one of {', '.join((*RELATIONS, NOALI))}, with _FACT or _POL if needed."
        raise line.error(f"{fields[1][:40]!r} is not a link type", remedy)
    if not _SCORE.fullmatch(score) or float(score) > MAX_SCORE:
        raise line.error(f"{score[:40]!r} is not a score", "Use a number from 0 to 5, or NIL.")
    return Link(*positions, relations[0], float(score), tuple(x for x in TAGS if x in labels))


def _positions(line: _Line, text: str, sentence: Sentence, side: str) -> tuple[int, ...]:
    if not re.fullmatch(r"[0-9]{1,9}(\s+[0-9]{1,9})*", text):
        raise line.error(f"{text[:40]!r} is not a list of token numbers", _LINK_FORM)
    numbers, length = list(map(int, text.split())), len(sentence.tokens)
    if max(numbers) > length:
        problem = f"the link names token {max(numbers)} of the {side} sentence, which has {length}"
        raise line.error(problem, "Correct the token numbers.")
    return tuple(number - 1 for number in numbers if number)
