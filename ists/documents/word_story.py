"""Walks the XML of a DOCX file. An element that is neither read nor harmless is `unread`."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from xml.etree.ElementTree import Element

from ists.comparing.structure import blocks as model
from ists.comparing.structure.blocks import EXACT, VOID, Block, Mark, concatenate
from ists.comparing.structure.building import (
    TICKED,
    UNTICKED,
    BlockBuilder,
    as_kind,
    link,
    scripted,
    struck,
    unread,
    wordless,
)
from ists.comparing.structure.grids import GridCell, table_blocks
from ists.comparing.structure.numbering import PAGE, without_page_number
from ists.comparing.structure.outline import DIVISIONS
from ists.documents.word_package import Package
from ists.documents.word_signs import equation, in_font
from ists.documents.word_styles import (
    ListItem,
    Properties,
    Styles,
    colours,
    is_hidden,
    is_on,
    properties_of,
)
from ists.text.word_lists import word_set

_HARMLESS = word_set(
    "bookmarkStart bookmarkEnd proofErr permStart permEnd lastRenderedPageBreak softHyphen pgNum "
    "footnoteRef endnoteRef annotationRef separator continuationSeparator delInstrText"
)
_WRAPPERS = word_set("ins moveTo sdt sdtContent smartTag customXml dir bdo ruby rubyBase rt")
_SIGNS = {"tab": "\t", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_SCRIPTS = {"superscript": "^", "subscript": "_"}
_TICKS = frozenset("☐☒☑✗✘✓✔")
_MERE_LABEL = re.compile(rf"(?i:{DIVISIONS}|step)?\W*(?:(?:\d+|[a-zA-Z]|[ivxlIVXL]+)\b\W*)*")
# Fields whose result follows the layout, and those whose result says all that they do.
_COUNTED = word_set("PAGE NUMPAGES SECTIONPAGES PAGEREF NOTEREF")
_SHOWN = word_set(
    "REF SEQ TOC STYLEREF FORMTEXT FORMCHECKBOX FORMDROPDOWN HYPERLINK DATE TIME CREATEDATE "
    "SAVEDATE PRINTDATE FILENAME AUTHOR TITLE SUBJECT DOCPROPERTY XE TC INDEX SHAPE"
)
_PAGE = re.compile(r"[- ]*(?:\d+|[ivxlc]+|[IVXLC]+)[- ]*")
_ARGUMENT = re.compile(r'"([^"]*)"|(\S+)')
_OWN_BOOKMARK = re.compile(r"#_+(?:Toc|Ref)")  # Word numbers these afresh
# In a drawing: the attributes that say something, and the elements whose text is a position.
_DRAWN = word_set("descr string prst rot flipH flipV l t r b")
_POSITIONS = word_set("x_posOffset x_align x_pctWidth x_pctHeight x_pctPosHOffset x_pctPosVOffset")


@dataclass
class _Field:
    start: int
    code: str = ""
    has_result: bool = False

    def words(self) -> list[str]:
        return [quoted or bare for quoted, bare in _ARGUMENT.findall(self.code)] or [""]


class Story(BlockBuilder):
    """Reads the body, a header, a note, a cell or a text box, with tracked changes accepted."""

    def __init__(self, package: Package, styles: Styles, ground: list[str]) -> None:
        """`ground` has the colours that may lie behind the text."""
        super().__init__(line=0)
        self.sections: list[tuple[int, Element]] = []  # each with the number of blocks to its end
        self.is_margin, self._step = False, 1
        self._package, self._styles, self._ground = package, styles, ground
        self._fields: list[_Field] = []  # one may run over several paragraphs
        self._items: list[ListItem] = []  # those of a list that are open
        self._boxes: list[Block] = []  # text boxes, until their paragraph ends
        self._paragraph: Properties = {}
        self._run: Properties = {}
        self._last, self._hiding = "", False

    def blocks_of(self, nodes: Iterable[Element]) -> list[Block]:
        self._read(nodes)
        while self._fields:  # one that never ends has taken all that follows for its code
            self._end_field()
        self.end()
        blocks, self.blocks = self.blocks, []
        return blocks

    def note(self, key: tuple[str, str | None]) -> tuple[Block, ...]:
        """A footnote, an endnote or a comment, the first time that it is asked for."""
        return as_kind(self._inner(self._package.notes.pop(key, ()), ["FFFFFF"]), model.NOTE)

    def mark(self, *marks: Mark) -> None:
        super().mark(*[mark for mark in marks if mark.text or mark.digest or mark.note])

    def _inner(self, nodes: Iterable[Element], ground: list[str]) -> list[Block]:
        """The blocks within a cell, a note or a box, which are all on the present line."""
        story = Story(self._package, self._styles, ground)
        story.is_margin, story.line, story._step = self.is_margin, self.line, 0
        return story.blocks_of(nodes)

    def _read(self, nodes: Iterable[Element]) -> None:
        for node in nodes:
            match tag := node.tag:
                case "instrText" if self._fields:
                    self._fields[-1].code += node.text or ""
                case "t":
                    self._text(in_font(node.text or "", self._run.get("rPr/rFonts", "")))
                case "r":
                    direct = properties_of(node.findall("rPr"))
                    self._run = self._paragraph | self._styles.applied(direct, "rPr/rStyle")
                    self._read(node)
                case "p":
                    self._read_paragraph(node)
                case "tbl":
                    self.end()
                    self.blocks += table_blocks(list(self._rows(node)))
                case "sectPr":
                    self.sections.append((len(self.blocks), node))
                case "sym":
                    font = node.get("font") or self._run.get("rPr/rFonts", "")
                    self._text(in_font(chr(int(node.attrib["char"], 16)), font))
                case "del" | "moveFrom":
                    self.mark(_deleted(node))
                case "fldSimple" | "hyperlink":
                    address, anchor = (
                        node.get("r:id", "").replace('"', "%22"),
                        node.get("anchor", ""),
                    )
                    code = node.get("instr", f'HYPERLINK "{address}" \\l "{anchor}"')
                    self._fields.append(_Field(len(self.pieces), code, has_result=True))
                    self._read(node)
                    self._end_field()
                case "fldChar":
                    self._field_sign(node)
                case "sdtPr":
                    self._control(node)
                case "m_oMath" | "m_oMathPara":
                    self.add(equation(node))
                    self.mark(Mark(0, EXACT, "an equation", equation(node)))
                case "footnoteReference" | "endnoteReference":
                    note = self.note((tag.removesuffix("Reference"), node.get("id")))
                    self.mark(Mark(0, model.ANCHOR, "a note", note=note))
                case "commentReference":
                    comment = concatenate(self.note(("comment", node.get("id"))))
                    held = "".join(mark.text + mark.digest for mark in comment.marks)
                    self.mark(unread("a comment", comment.text, held))
                case "drawing" | "pict" | "object":
                    self._drawing(node)
                case _ if tag in _SIGNS:
                    self._text(_SIGNS[tag])
                case _ if tag in _WRAPPERS:
                    self._read(node)
                case _ if not (tag.endswith(("Pr", "RangeStart", "RangeEnd")) or tag in _HARMLESS):
                    name = "an embedded part" if tag == "altChunk" else f"the element {tag}"
                    self.mark(unread(name, raw=self._package.stored(node)))

    def _read_paragraph(self, node: Element) -> None:
        self.line += self._step
        direct = properties_of(node.findall("pPr"))
        self._paragraph = self._styles.applied(direct, "pPr/pStyle")
        joins_next = "pPr/rPr/del" in direct or "pPr/rPr/moveFrom" in direct
        kind, depth, label = model.PARAGRAPH, 0, ""
        if item := None if joins_next else self._styles.item(self._paragraph, self._items):
            kind, depth, label = model.STEP, item.depth, item.label
            if item.settings.get("numFmt") == "bullet":
                sign = in_font(label, item.settings.get("rPr/rFonts", ""))
                kind, label = model.ITEM, sign if sign in _TICKS else ""
            if label in _TICKS or not _MERE_LABEL.fullmatch(label):
                self.add(f"{label} ", bold=True)
                label = ""
        if level := (int(self._paragraph.get("pPr/outlineLvl", 9)) + 1) % 10:  # 9 is body text
            kind, depth = model.HEADING, level
        self._read(node)
        if joins_next:
            return
        if self.pieces and (level or not item):
            self._items.clear()
        self.end(kind, depth, label)
        if self.is_margin and self.blocks and PAGE in self.blocks[-1].text:
            numbered = self.blocks.pop()
            self.add(without_page_number(numbered.text))
            self.mark(*numbered.marks)
            self.end(kind, depth, label)
        self.blocks += self._boxes
        self._boxes = []
        self._read(node.iterfind("pPr/sectPr"))

    def _is_hidden(self) -> bool:
        return is_hidden(self._run, colours(self._paragraph.get("pPr/shd")) or self._ground)

    def _text(self, text: str) -> None:
        run, fields, after_tab, self._last = self._run, self._fields, self._last == "\t", text
        self._hiding = self._is_hidden() and (self._hiding or not text.isspace())
        if fields and not fields[-1].has_result:
            fields[-1].code += text
        elif fields and _PAGE.fullmatch(text) and self._is_page_number(after_tab):
            pass
        elif self._hiding:
            self.mark(unread("hidden text", text))
        elif is_on(run.get("rPr/strike")) or is_on(run.get("rPr/dstrike")):
            self.mark(struck(text))
        else:
            sign = _SCRIPTS.get(run.get("rPr/vertAlign", ""))
            self.add(scripted(text, sign) if sign else text, is_on(run.get("rPr/b")))

    def _is_page_number(self, after_tab: bool) -> bool:
        """Whether a number here is a page's, in a field of its own or in a table of contents."""
        names = {field.words()[0].upper() for field in self._fields}
        return not names.isdisjoint(_COUNTED) or (after_tab and "TOC" in names)

    def _field_sign(self, sign: Element) -> None:
        kind, form = sign.get("fldCharType"), properties_of(sign.iterfind("ffData/*/*"))
        if sign.find("ffData/checkBox") is not None:
            self._text(TICKED if is_on(form.get("checked", form.get("default"))) else UNTICKED)
        if entries := [entry.get("val", "") for entry in sign.iter("listEntry")]:
            chosen = int(form.get("result", form.get("default", 0)))
            self._text("".join(entries[chosen : chosen + 1]))
            self.mark(unread("a list of choices", ", ".join(entries)))
        if kind == "begin":
            self._fields.append(_Field(len(self.pieces)))
        elif self._fields and kind == "separate":
            self._fields[-1].has_result = True
        else:
            self._end_field()

    def _end_field(self) -> None:
        field = self._fields.pop() if self._fields else _Field(0)
        name, *arguments = field.words()
        if name.upper() == "HYPERLINK" and arguments:
            address = "" if arguments[0][:1] == "\\" else arguments[0]
            anchor = dict(pairwise(arguments)).get("\\l")
            target = f"{address}#{anchor}" if anchor else address
            if not _OWN_BOOKMARK.match(target):
                self.mark(*link(target, self.since(field.start)))
        elif name.upper() in _COUNTED and self.is_margin:
            self.add(PAGE)
        elif name.upper() not in _COUNTED | _SHOWN:
            self.mark(unread("a field", re.sub(r"\\\* \w+", "", " ".join([name, *arguments]))))

    def _control(self, node: Element) -> None:
        """Mark a content control's choices and state, which its text does not show in full."""
        choices = [item.get("displayText", item.get("value", "")) for item in node.iter("listItem")]
        self.mark(unread("a list of choices", ", ".join(choices)))
        if node.find("x_checkbox") is not None:
            is_ticked = is_on(properties_of(node).get("x_checkbox/x_checked"))
            self.mark(Mark(0, EXACT, "a box", TICKED if is_ticked else UNTICKED))

    def _drawing(self, drawing: Element) -> None:
        texts, held = [], ["hidden"] * self._is_hidden()
        for node in self._drawn(drawing):
            texts += [node.get("string", ""), "" if node.tag in _POSITIONS else node.text or ""]
            for name, value in sorted(node.items()):
                usual = value in ("", "0", "rect", "textNoShape")
                if name.startswith("r:"):
                    held.append(self._package.digest(value))
                elif name in _DRAWN and not (usual or node.tag in ("x_cNvPr", "x_bodyPr")):
                    held.append(f"{name}={value}")
        text = " ".join(texts).strip()
        word_art = self.is_margin and drawing.find(".//x_textpath") is not None
        if word_art or any("watermark" in node.get("id", "").lower() for node in drawing.iter()):
            self.mark(Mark(0, VOID, "a watermark", text, "" if text else "".join(held)))
        else:
            self.mark(unread("a picture", text, "".join(held)))

    def _drawn(self, node: Element) -> Iterator[Element]:
        """Yield a drawing's elements, except for its text boxes, which are read as blocks."""
        if node.tag == "txbxContent":
            self._boxes += self._inner(node, [])
        elif node.tag not in ("x_effectExtent", "x_shapetype", "x_extLst"):
            yield node
            for child in node:
                yield from self._drawn(child)

    def _rows(self, table: Element) -> Iterator[list[GridCell]]:
        """Yield a table's rows. Cells get printed widths, as a grid may have spare columns."""
        widths = [column.get("w", "") for column in table.iterfind("tblGrid/gridCol")]
        edges = [0, *accumulate(max(1, int(x)) if x.isdecimal() else 1 for x in widths)]
        direct = properties_of(table.findall("tblPr"))
        style = self._styles.applied(direct, "tblPr/tblStyle")
        above: dict[int, GridCell] = {}

        def width(start: int, span: int) -> int:
            return edges[start + span] - edges[start] if start + span < len(edges) else span

        for n, row in enumerate(_children(table, "tr")):
            self.line += self._step
            layout = properties_of(row.iterfind("trPr/*"))
            if "del" in layout:
                yield [GridCell([wordless(_deleted(row), self.line)])]
                continue
            fills = [
                x for key, x in style.items() if "shd" in key and not (n and "firstRow" in key)
            ]
            ground = colours(direct.get("tblPr/shd")) or colours(*fills) or self._ground
            column = int(layout.get("gridBefore", 0))
            cells = [GridCell((), width(0, column))] if column else []
            for cell in _children(row, "tc"):
                if "cellDel" in (settings := properties_of(cell.iterfind("tcPr/*"))):
                    continue
                blocks = self._inner(cell, colours(settings.get("shd")) or ground)
                for merge, first in (("vMerge", above.get(column)), ("hMerge", (None, *cells)[-1])):
                    if settings.get(merge, "restart") != "restart" and first and not blocks:
                        blocks = [replace(block, places=(), marks=()) for block in first.blocks]
                span = int(settings.get("gridSpan", 1))
                cells.append(
                    GridCell(blocks, width(column, span), 1, is_on(layout.get("tblHeader")))
                )
                above[column] = cells[-1]
                column += span
            yield cells


def _deleted(node: Element) -> Mark:
    return struck("".join(x.text or "" for x in node.iter() if x.tag in ("t", "delText", "m_t")))


def _children(node: Element, tag: str) -> Iterator[Element]:
    """Yield the children that have a tag, looking through content controls and insertions."""
    for child in node:
        if child.tag == tag:
            yield child
        elif child.tag in _WRAPPERS:
            yield from _children(child, tag)
