"""Word's symbol fonts and equations as plain text."""

from collections import defaultdict
from string import ascii_letters
from xml.etree.ElementTree import Element

from ists.documents.word_styles import is_on, properties_of

_PRIVATE = {0xF000 + n: n for n in range(0x100)}  # where Word keeps a symbol font's characters
_GREEK = "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ"
_FONTS = {
    "symbol": {
        **{ord(sign): sign for sign in "0123456789!#%&()+,./:;<=>?[]_{|}"},
        **dict(zip(map(ord, ascii_letters), _GREEK, strict=True)),
        **dict(zip(b"-\xa3\xa5\xac\xae\xb0\xb1\xb3\xb4\xb7", "−≤∞←→°±≥×•", strict=True)),
        **dict(zip(b"\xb8\xb9\xbb\xd2\xd3\xd4\xd6", "÷≠≈®©™√", strict=True)),
    },
    "wingdings": dict(zip(b"oq\xa8x\xfd\xfe\xfb\xfc", "☐☐☐☒☒☑✗✓", strict=True)),
    "wingdings 2": dict(zip(b"\xa3QRSTOP", "☐☒☑☒☒✗✓", strict=True)),
    "wingdings 3": {},
    "webdings": dict(zip(b"ar", "✓✗", strict=True)),
}
# How some kinds of node are written, and the properties that change what one says.
_FORMS = {
    "m_f": "({num})/({den})",
    "m_rad": "{deg}√({e})",
    "m_sSup": "({e})^({sup})",
    "m_sSub": "({e})_({sub})",
    "m_sSubSup": "({e})_({sub})^({sup})",
    "m_func": "{fName}({e})",
}
_SETTINGS = ("chr", "begChr", "sepChr", "endChr", "pos", "type", "show", "strikeH")
_PLAIN = ("oMath", "oMathPara", "r", "e", "num", "den", "deg", "sub", "sup", "fName", "lim")


def in_font(text: str, font: str) -> str:
    """Translate text from a symbol font. An unknown sign is written as its font and number."""
    if (signs := _FONTS.get(font.lower())) is None:
        return text
    return "".join(
        x if x.isspace() or x > "\xff" else signs.get(ord(x), f"⟨{font} {ord(x):02X}⟩")
        for x in text.translate(_PRIVATE)
    )


def equation(node: Element) -> str:
    name = node.tag.removeprefix("m_")
    if name in ("t", "del"):
        return (node.text or "") if name == "t" else ""
    settings = properties_of(node.iterfind(f"{node.tag}Pr/*"))
    parts = [(child.tag[2:], equation(child)) for child in node if not child.tag.endswith("Pr")]
    texts = [text for _, text in parts]
    if name == node.tag or name in _PLAIN:
        text, script = "".join(texts), settings.get("m_scr", "roman")
        text = f"bold({text})" if settings.get("m_sty", "").startswith("b") else text
        return text if script == "roman" else f"{script}({text})"
    if node.tag in _FORMS and settings.get("m_type") != "noBar":
        hidden = {"deg": ""} if is_on(settings.get("m_degHide")) else {}
        return _FORMS[node.tag].format_map(defaultdict(str, parts) | hidden)
    if name == "d":
        inside = settings.get("m_sepChr", "|").join(texts)
        return settings.get("m_begChr", "(") + inside + settings.get("m_endChr", ")")
    signs = "".join([settings.get(f"m_{setting}", "") for setting in _SETTINGS])
    return f"{name}{signs}({'; '.join(texts)})"
