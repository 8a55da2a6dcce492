"""Reads a file of any supported format into a `Source`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from ists.comparing.structure.html_page import declared_encoding, html_blocks, html_tree
from ists.comparing.structure.markdown import markdown_tree
from ists.documents.source import MAX_CHARACTERS, Source, checked, plain_source, refuse_past
from ists.documents.word import word_source
from ists.errors import FormatError
from ists.text.encoding import find_encoding

if TYPE_CHECKING:
    from ists.documents.pdf import Pdf

MAX_BYTES = 100_000_000
_MOST_MARKUP = 4 * MAX_CHARACTERS  # bytes
_MOST_TAGS = 1_000_000
_SUPPORTED = "Save it as DOCX, PDF, HTML, Markdown, CSV or plain text."
_REFUSED = {
    b"\xd0\xcf\x11\xe0": "this is an old Word file, or one with a password",
    b"{\\rtf": "this is an RTF file",
    b"\x1f\x8b": "this is a compressed file",
}
_HTML_SUFFIXES = (".html", ".htm", ".xhtml")
_HTML = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html)\b", re.IGNORECASE)


def read_documents(*paths: Path, encoding: str | None = None) -> list[Source]:
    """One file, or two versions of it. Give both at once, since two PDF files are drawn together.

    PDF and DOCX are known by their content, HTML by that or its name, and the rest by name.
    """
    files = [_read(path, encoding) for path in paths]
    if not (pdfs := [file for file in files if not isinstance(file, Source)]):
        return [file for file in files if isinstance(file, Source)]
    from ists.documents.pdf import pdf_sources

    drawn = iter(pdf_sources(pdfs))
    return [file if isinstance(file, Source) else next(drawn) for file in files]


def _read(path: Path, encoding: str | None) -> "Source | Pdf":
    name, suffix = str(path), path.suffix.lower()
    if path.is_dir():
        raise FormatError.at(name, None, "this is a folder", "Name a file in it.")
    if not path.exists():
        remedy = "Give two files, or use `ists compare` for two texts."
        raise FormatError.at(name, None, "there is no such file", remedy)
    with path.open("rb") as file:  # only once, since it may be a pipe
        stored = file.read(MAX_BYTES + 1)
    refuse_past(len(stored), MAX_BYTES, "bytes", name)
    if stored.startswith(b"%PDF-"):
        return _pdf(stored, name)
    if stored.startswith(b"PK\x03\x04"):
        return word_source(stored, name)
    for signature, problem in _REFUSED.items():
        if stored.startswith(signature):
            raise FormatError.at(name, None, problem, _SUPPORTED)
    if stored and suffix in (".pdf", ".docx"):  # git gives an empty one for a file that is new
        raise FormatError.at(name, None, f"this is not a {suffix[1:].upper()} file", _SUPPORTED)
    refuse_past(len(stored), _MOST_MARKUP, "bytes of text", name)
    if suffix in _HTML_SUFFIXES or _HTML.match(stored[:200].decode(errors="ignore")):
        encoding = encoding or declared_encoding(stored)
    text = stored.decode(find_encoding(stored, name, encoding)).lstrip("\ufeff")
    if "\0" in text:
        raise FormatError.at(name, None, "this is not text", _SUPPORTED)
    if suffix in _HTML_SUFFIXES or _HTML.match(text):
        refuse_past(text.count("<"), _MOST_TAGS, "tags", name)
        return Source(name, html_blocks(html_tree(text, name)))
    if suffix in (".md", ".markdown"):
        text = checked(text, name)
        return Source(name, html_blocks(markdown_tree(text, name)), text=text)
    return plain_source(text, path.name, name)


def _pdf(stored: bytes, name: str) -> "Pdf":
    try:
        from ists.documents.pdf import read_pdf
    except ImportError as error:
        problem = f"PDF files need the library {error.name}, which is not installed"
        remedy = "In the clone, run: pip install '.[documents]'"
        raise FormatError.at(name, None, problem, remedy) from error
    return read_pdf(stored, name)
