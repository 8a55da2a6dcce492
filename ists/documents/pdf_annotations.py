"""What a PDF file holds beside its pages' content: fields, typed text, links and actions."""

from collections.abc import Iterator, Sequence
from typing import Any

from pypdf import PdfReader
from pypdf.generic import IndirectObject, NullObject

from ists.comparing.structure.blocks import EXACT, Mark, digest_of
from ists.comparing.structure.building import TICKED, UNTICKED, link, unread
from ists.documents.pdf_pages import Box, Page, PageWord
from ists.text.word_lists import word_set

_DEEPEST = 10  # of fields within fields
_PUSH_BUTTON, _UNSEEN = 1 << 16, 2 | 32  # flags: of a field, and Hidden or NoView
# Places, dates, storage, and what leads back up to the whole file.
_BOOKKEEPING = word_set(
    "/Rect /QuadPoints /M /ModDate /CreationDate /NM /Length /DL /Filter /DecodeParms /Params "
    "/Type /StructParent /P /Parent /Popup /IRT /Font /ProcSet /Border"
)


def annotate(reader: PdfReader, pages: Sequence[Page]) -> None:
    """Put each annotation into the line beside it."""
    named = reader.named_destinations
    for page, source in zip(pages, reader.pages, strict=True):
        for annotation in [one.get_object() for one in _inherited(source, "/Annots") or ()]:
            if not hasattr(annotation, "keys") or "/Rect" not in annotation:
                continue
            x0, y0, x1, y1 = map(float, annotation["/Rect"])
            box = Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
            action = _inherited(annotation, "/A")
            target = _inherited(annotation, "/Dest") or _inherited(action, "/D")
            if target and _inherited(action, "/S") in (None, "/GoTo"):
                target = named[target].dest_array if str(target) in named else target
                page.attach(box, Mark(0, EXACT, "a link", _words_at(target, reader, pages)))
            else:
                _annotate(page, annotation, box)


def stored_parts(reader: PdfReader) -> Iterator[Mark]:
    """Attached files, a form's data, and the actions of the file and its pages."""
    for name, contents in sorted(reader.attachments.items()):
        yield unread("an attached file", name, b"".join(contents))
    root = reader.root_object
    if packets := _inherited(root, "/AcroForm", "/XFA"):
        yield unread("a form's data", raw=_stored(packets))
    actions = [_inherited(holder, "/AA") for holder in (root, *reader.pages)]
    actions.append(_inherited(root, "/Names", "/JavaScript"))
    opening = _inherited(root, "/OpenAction")
    if isinstance(opening, dict) and opening.get("/S") != "/GoTo":
        actions.append(opening)
    yield from (unread("an action", raw=_stored(action)) for action in actions if action)


def _annotate(page: Page, annotation: Any, box: Box) -> None:
    kind, action = str(annotation.get("/Subtype", "/"))[1:], _inherited(annotation, "/A")
    address = str(_inherited(action, "/URI") or "")
    actions = (_inherited(action, "/Next") if address else action, _inherited(annotation, "/AA"))
    marks = [unread("an action", raw=_stored(one)) for one in actions if one]
    text = " ".join(str(_inherited(annotation, "/Contents") or "").split())
    if address:
        printed = "".join(word.text for row in page.rows for word in row.words)
        is_shown = address.rstrip("/").removeprefix("mailto:") in printed
        marks += link(address, address if is_shown else "")
    if kind in ("Widget", "FreeText"):
        if kind == "Widget":
            text = _filled(annotation)
            marks += _settings(annotation)
        word = PageWord(text, box, tuple(marks))
        if int(_inherited(annotation, "/F") or 0) & _UNSEEN:
            word.withdraw(unread("hidden text"))
        page.place(word, str(_inherited(annotation, "/T") or "") if kind == "Widget" else "")
        page.fields += [box] * (_inherited(annotation, "/FT") in ("/Tx", "/Ch"))
        return
    if kind not in ("Link", "Popup"):
        under = " ".join(word.text for word in page.words_in(box))
        held = kind if "/QuadPoints" in annotation else _stored(annotation)
        marks.append(unread(f"an annotation ({kind})", text, under + held))
    page.attach(box, *marks)


def _words_at(target: Any, reader: PdfReader, pages: Sequence[Page]) -> str:
    """The first words at a link's target, which stay the same when the pages break elsewhere."""
    if not (isinstance(target, list) and target and isinstance(target[0], IndirectObject)):
        return str(target)
    source: Any = target[0].get_object()
    rows = pages[reader.get_page_number(source) or 0].rows
    top = target[-2 if "/XYZ" in target else -1]
    below = [row for row in rows if not isinstance(top, int | float) or row.box.bottom < top]
    return " ".join(below[0].text.split()[:3]) if below else ""


def _stored(value: Any, seen: set[int] | None = None) -> str:
    """A digest of all that an object says, however it is numbered and compressed."""
    value, seen = value.get_object(), seen or set()
    if not isinstance(value, list | dict):
        return f"{value:.1f}" if isinstance(value, int | float) else str(value)
    if id(value) in seen or _inherited(value, "/Type") == "/Page":
        return ""
    seen.add(id(value))
    if isinstance(value, list):
        return digest_of(" ".join([_stored(one, seen) for one in value]))
    inner = [key + _stored(value[key], seen) for key in sorted(value.keys() - _BOOKKEEPING)]
    return digest_of(digest_of(value.get_data() if hasattr(value, "get_data") else "") + str(inner))


def _inherited(field: Any, *keys: str) -> Any:
    """The value at the end of a path of keys, or None."""
    for key in keys:
        for _ in range(_DEEPEST):
            if isinstance(field, dict) and key not in field and "/Parent" in field:
                field = field["/Parent"]
        field = field[key] if isinstance(field, dict) and key in field else None
    return None if isinstance(field, NullObject) else field


def _filled(widget: Any) -> str:
    kind, value = _inherited(widget, "/FT"), _inherited(widget, "/V")
    if kind == "/Btn":
        if int(_inherited(widget, "/Ff") or 0) & _PUSH_BUTTON:
            return ""
        return UNTICKED if widget.get("/AS", value) in (None, "/Off") else TICKED
    if kind == "/Sig":
        return "(signed)" if value else ""
    if hasattr(value, "get_data"):
        value = value.get_data().decode(errors="replace")
    values = value if isinstance(value, list) else [value or ""]
    return " ".join(", ".join(map(str, values)).split())


def _settings(widget: Any) -> Iterator[Mark]:
    if choices := _inherited(widget, "/Opt"):
        yield unread("a list of choices", ", ".join(str(one.get_object()) for one in choices))
    value = _inherited(widget, "/V")
    if _inherited(widget, "/FT") == "/Sig" and value:
        yield unread("a signature", str(_inherited(value, "/Name") or ""))
    elif _inherited(widget, "/FT") == "/Btn":
        yield Mark(0, EXACT, "a box", str(value or "/Off")[1:])
