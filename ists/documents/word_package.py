"""The parts of a DOCX file. Strict and Transitional Open XML differ only in their namespaces."""

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from urllib.parse import unquote
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from ists.comparing.structure.blocks import digest_of
from ists.documents.source import MAX_BLOCKS, refuse_past
from ists.text.word_lists import word_set

_MOST_XML, _MOST_UNPACKED = 50_000_000, 300_000_000  # bytes
_MOST_ELEMENTS = 2_000_000
_PARAGRAPH = re.compile(rb"<(?:\w+:)?p[\s/>]")
# Kinds of part that hold formatting or bookkeeping, or that count only where the text shows them.
_SILENT = word_set(
    "styles stylesWithEffects settings webSettings fontTable theme numbering glossaryDocument "
    "people commentsExtended commentsIds commentsExtensible printerSettings customXml intelligence "
    "keyMapCustomizations documenttasks diagramColors diagramQuickStyle diagramDrawing "
    "image header footer"
)
# They are new each time that a file is saved.
_VOLATILE = word_set("x_axId x_crossAx x_extLst x_lang x_endParaRPr")


class Package:
    def __init__(self, archive: ZipFile, name: str) -> None:
        sizes = {member.filename: member.file_size for member in archive.infolist()}
        xml = sum(size for member, size in sizes.items() if member.endswith((".xml", ".rels")))
        refuse_past(xml, _MOST_XML, "bytes of XML", name)
        refuse_past(sum(sizes.values()), _MOST_UNPACKED, "bytes unpacked", name)
        self._archive, self._name = archive, name
        self._members = {member.lower(): member for member in sizes}
        self._trees: dict[str, Element] = {}
        self._digests: dict[str, str] = {}
        self._elements = self._paragraphs = 0
        (self.main,) = [target for _, kind, target in self._related("") if kind == "officeDocument"]
        self._parts = {x: kind for _, kind, x in self._related(self.main) if x in self._members}
        self.notes = {  # those that are still to be read
            (tag, note.get("id")): note
            for tag in ("footnote", "endnote", "comment")
            for note in self.parts(f"{tag}s", tag)
            if note.get("type", "normal") == "normal"
        }

    def parts(self, kind: str, path: str = ".") -> list[Element]:
        """The elements at a path in the document's parts of one kind."""
        trees = [self.tree(member) for member, held in self._parts.items() if held == kind]
        return [node for tree in trees for node in tree.findall(path)]

    def left_over(self) -> Iterator[str]:
        """Yield a digest of each part of the document that nothing has read, such as macros."""
        for member, kind in self._parts.items():
            if not (kind in _SILENT or member in self._trees or member in self._digests):
                yield self.digest(member)

    def tree(self, member: str) -> Element:
        """Parse a part. Word's tags lose their namespace, equations' get m_, and all others x_.

        An attribute that refers to a part or an address gets r: and holds the target itself.
        """
        if member not in self._trees:
            xml = self._archive.read(self._members[member])
            self._elements += xml.count(b"<") - xml.count(b"</")
            refuse_past(self._elements, _MOST_ELEMENTS, "XML elements", self._name)
            self._paragraphs += len(_PARAGRAPH.findall(xml))
            refuse_past(self._paragraphs, MAX_BLOCKS, "paragraphs", self._name)
            targets = {key: target for key, _, target in self._related(member)}
            self._trees[member] = fromstring(xml)
            for node in self._trees[member].iter():
                node.tag = _tag(node.tag)
                if node.keys():
                    node.attrib = {
                        _attribute(name): targets.get(x, "") if "/relationships}" in name else x
                        for name, x in node.items()
                    }
                if node.tag == "x_AlternateContent":  # the others are for older programs
                    node.tag, node[:] = "ins", node[0]
        return self._trees[member]

    def digest(self, target: str) -> str:
        """A digest of a part and of all that it refers to. An address stands for itself."""
        if target in self._members and target not in self._digests:
            self._digests[target] = ""  # parts may refer to each other
            is_xml = target.endswith(".xml")
            member = self._members[target]
            content = self.stored(self.tree(target)) if is_xml else self._archive.read(member)
            self._digests[target] = digest_of(content)
        return self._digests.get(target, target)

    def stored(self, node: Element) -> str:
        """Serialise an element, less the identifiers that change whenever the file is saved."""
        if node.tag in _VOLATILE:
            return ""
        kept = [
            (name, self.digest(value) if name.startswith("r:") else value)
            for name, value in sorted(node.items())
            if not name.startswith("rsid")
        ]
        return f"<{node.tag}{kept}{(node.text or '').strip()}{''.join(map(self.stored, node))}>"

    def _related(self, member: str) -> Iterator[tuple[str, str, str]]:
        """Yield the key, the kind and the target of each of a part's relations."""
        folder, file = posixpath.split(member)
        listing = posixpath.join(folder, "_rels", f"{file}.rels")
        for node in self.tree(listing) if listing in self._members else ():
            target = node.attrib["Target"]
            if node.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join(folder, unquote(target).lower()))
                target = target.lstrip("/")
            yield node.attrib["Id"], node.attrib["Type"].rpartition("/")[2], target


@cache
def _tag(tag: str) -> str:
    space, _, name = tag.rpartition("}")
    if "/wordprocessingml/" in space:
        return name
    return f"m_{name}" if space.endswith("/math") else f"x_{name}"


@cache
def _attribute(attribute: str) -> str:
    space, _, name = attribute.rpartition("}")
    return f"r:{name}" if space.endswith("/relationships") else name
