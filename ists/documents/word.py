"""The blocks of a DOCX file: its sections with their headers. A paragraph or a row is a line."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from ists.comparing.structure.blocks import ANCHOR, EXACT, MARGIN, NOTE, Block, Mark
from ists.comparing.structure.building import as_kind, unread, wordless
from ists.documents.source import Source
from ists.documents.word_package import Package
from ists.documents.word_story import Story
from ists.documents.word_styles import Styles, colours, is_on, properties_of
from ists.errors import FormatError, IstsError

_PAGES = {"even": "even pages", "first": "the first page", "default": "the usual pages"}

_Margins = dict[tuple[str, tuple[Mark, ...]], Block]


def word_source(stored: bytes, name: str) -> Source:
    try:
        return Source(name, list(_blocks(Package(ZipFile(BytesIO(stored)), name))))
    except IstsError:
        raise
    except Exception as error:  # of zipfile, zlib and expat, which share no base
        problem = "this is not a DOCX file, or it is damaged"
        raise FormatError.at(name, None, problem, "Save it again from Word as DOCX.") from error


def _blocks(package: Package) -> Iterator[Block]:
    root = package.tree(package.main)
    (body,) = root.findall("body")
    ground = colours(*[page.get("color") for page in root.findall("background")]) or ["FFFFFF"]
    story = Story(package, Styles(package), ground)
    blocks = story.blocks_of(body)
    sections = story.sections[:] or [(0, Element("sectPr"))]
    margins = list(_margins(package, story, [settings for _, settings in sections]))
    usual = {key: x for key, x in margins[0].items() if all(key in one for one in margins)}
    start, before = 0, usual
    for (end, _), shown in zip(sections, margins, strict=True):
        if start < end:
            blocks[start] = _headed(blocks[start], shown, before)
            start, before = end, shown
    yield from blocks
    for key in list(package.notes):
        yield from story.note(key)
    yield from as_kind(usual.values(), MARGIN)
    if body.find(".//dataBinding") is not None:  # Word shows these in place of the text
        stores = sorted(map(package.stored, package.parts("customXml")))
        yield wordless(unread("a form's data", raw="".join(stores)), story.line)
    for digest in package.left_over():
        yield wordless(unread("an embedded part", raw=digest), story.line)


def _margins(package: Package, story: Story, sections: list[Element]) -> Iterator[_Margins]:
    """The headers and footers that each section shows. One that names none keeps the last."""
    evens = properties_of(package.parts("settings", "evenAndOddHeaders")).get("evenAndOddHeaders")
    story.is_margin = True
    current: dict[tuple[str, str], list[Block]] = {}
    for section in sections:
        for reference in section.iterfind("*[@type]"):
            if member := reference.get("r:id"):
                blocks = story.blocks_of(package.tree(member))
                current[reference.attrib["type"], reference.tag] = blocks
        shown = {"even": evens, "first": properties_of(section).get("titlePg"), "default": "on"}
        margins: _Margins = {}
        for (kind, _), blocks in sorted(current.items(), reverse=True):
            pages = Mark(0, EXACT, "where it is shown", _PAGES[kind])
            for block in blocks if is_on(shown[kind]) else ():
                marks = block.marks + (pages,) * bool(block.text)
                margins[block.text, block.marks] = replace(block, marks=marks)
        yield margins


def _headed(first: Block, margins: _Margins, before: _Margins) -> Block:
    """Mark a section's first block with the headers that begin there, or else those that end."""
    if begun := as_kind([block for key, block in margins.items() if key not in before], NOTE):
        mark = Mark(0, ANCHOR, "a header or footer", note=begun)
    else:
        ended = " ".join(text for text, marks in before if (text, marks) not in margins)
        mark = unread("the end of a header or footer", ended.strip())
    return replace(first, marks=(mark, *first.marks)) if mark.note or mark.text else first
