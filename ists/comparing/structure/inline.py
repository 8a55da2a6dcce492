"""Finds what a text holds besides ordinary words: markup and literals.

Markup is a closed list: emphasis, list labels, the marks of headings, quotations and code, citation
marks, and struck-out words. A literal is an address, path, flag, placeholder, identifier or code.
It becomes one token, and since no network can vouch for it, it is identical or it differs.
"""

import re
import zlib
from collections.abc import Sequence
from itertools import compress

from ists.comparing.structure.numbering import LABEL, counting
from ists.comparing.structure.plain_text import FENCE
from ists.comparison import Span
from ists.text.exact.units import units_spelt
from ists.text.word_lists import is_english, is_verb
from ists.text.words import CONTENT, term

HIDDEN = "\x00"  # the tokeniser passes over it

_ANY = re.compile(r"[*_`\[【#)<>~¹²³⁴-⁹\n•◦▪●‣·\uf0b7]|[0-9][.:]\s")
# None opens in *.py, **/src, lib/* or (*).
_EMPHASIS = re.compile(
    r"(?<![\w*/\\])(?!\*\.)(\*{1,3}(?!\*)|_{1,3}(?!_))(?=[^\s/)])"
    r"(?s:.{1,2000}?)(?<=\S)(\1)(?![\w*])|()(`+)"
)
_LAYOUT = re.compile(
    r"^[ \t]{0,12}(?:#{1,6}|>(?![ ]?[0-9]))(?=[ \t]+\S)|^[ \t]*([=*_-])\1{2,}[ \t\r]*$"
    r"|</?(?:b|i|u|em|strong)>|~~(?=[^\s~])[^\n]{1,2000}?~~|<(s|del)>[^\n]{0,2000}?</\2>",
    re.MULTILINE,
)
_CITATION = re.compile(
    r"(?:\[(?:\^\w{1,20}|[1-9][0-9]{0,2}(?:[,–-] ?[0-9]{1,3}){0,9}"
    r"|citation needed|CITATION|REF|note [0-9]+)\])+"
    r"|【[^【】]{1,60}†[^【】]{0,60}】|(?<=[a-z]{2}[.,;])[¹²³⁴-⁹][⁰¹²³⁴-⁹]?"
)
# After these, numbers in brackets are a value: x[1], "is [1, 2]".
_BEFORE_VALUE = re.compile(
    r"(?:(?<![\w'])(?:\w{1,2}|arr|argv|args)|_\w*|(?:[=\[(]|\"\s*:|\],)\s*|\b(?:is|are|be|was|to|of|in|[Ss]ee"
    r"|returns?|gives?|interval|range|list|array|vector|index)\s+)\Z"
)
# A list's label opens a line, or a clause if it is a short one.
_LABEL = re.compile(
    rf"^[ \t]{{0,24}}({LABEL})(?=[ \t]+\S)|(?:(?<=[.,;:!?] )|(?<=\b(?:and|hen) ))"
    r"(\(?[0-9]{1,2}\)|[0-9]{1,2}\.|\([a-h]\))(?=[ \t]+[^\s.,;:=+×/-])",
    re.MULTILINE,
)

_MAY_HAVE_ONE = re.compile(
    r"[/\\@_{<\[#=&|+]|[$%][A-Za-z]|\w\.\w|(?<!\w)(?:-[A-Za-z>-]|\.[a-z]|0\d\d)|\(\)|[A-Z]-(?![a-z])"
    r"|[a-z][a-z][A-Z]|\d[A-Za-z]+\d|[A-Z][A-Z]\d{4}|![\w(]"
)
# An address that is a Markdown link's text ends at its bracket.
_TO_ITS_END = r"""(?:(?!\]\(|\),?\[)[^\s<>"“”`|*])*[^\s<>"“”`|*.,;:!?'’\]]"""
_LITERAL = re.compile(
    rf"""
      (?<![\w.+-])(?:[a-zA-Z][\w+]{{1,15}}://|www\.|mailto:){_TO_ITS_END}
    | (?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+
    | (?<![^\s(\["'“`=])(?:(?:~|\.{{1,2}})?/(?=[\w.*])|[A-Z]:\\|\\\\)[^\s<>"“”`|]*[\w/\\*]
    | (?<!\w)(?P<flag>(?<![^\s(\["'“`])--?[A-Za-z](?:[\w-]*\w)?)(?:=[\w./:-]*\w|[ ][/.~*]+(?!\S))?
    | \$?\{{\{{?[ ]?[A-Za-z_0-9][\w.]*[ ]?\}}\}}? | \$[A-Z_]{{2}}\w* | (?<![\w%])%(?:\(\w+\))?[sd]\b
    | </?(?!(?:b|i|u|s|em|del|strong)>)[A-Za-z][\w -]{{0,40}}(?<![ ])/?>
    | \[(?!CITATION|REF\])[A-Z][A-Z_ ]{{1,40}}\](?!\() | (?<!\S)\[[ xX]\]
    | (?<![\w@#])(?:[@\#][A-Za-z]\w+|\#\d+[A-Za-z]\w*)
    | (?<![\w./-])(?P<dotted>\.?[^\W_][\w-]*(?:[./][^\W_][\w-]*)+(?::\d+)?(?:/{_TO_ITS_END}|/)?)
    | (?<![^\s`(])\.[a-z]{{2,}}\b
    | \b_*[^\W_]+(?:_+[^\W_]+)+\b | \b\w+\(\) | \b(?P<camel>[a-z]{{2,}}[A-Z][A-Za-z0-9]*)\b
    | \b(?=[\w-]{{6}})(?P<code>(?:[A-Za-z]*\d+[A-Za-z]+\d\w*|[A-Z]{{2,}}-?\d{{4,}})(?:-\w+)*)
    | (?<![\w.,:/-])(?<!\d[ ])0\d{{2,}}(?![\w.,:/-]\w)
    | (?<!\w)(?:[A-Z](?:\+\+|\#)|(?:[A-DFO]|AB)[+-](?=[\s.,;:)]|$)(?![ ](?:and|or|to)\b))
    | (?P<sign>===?(?!=)|!==?|[<>]=|[-=]>|&&|\|\||(?<![^\s(\[{{=&|])!(?=[\w(]))
    """,
    re.VERBOSE,
)
# After a name or one of these, 1.10 is not 1.1.
_VERSION = re.compile(r"\b(?P<name>[A-Za-z]+) (?P<number>\d+\.\d*0)(?![\d.,]?\d)(?: ?(\w+|%))?")
_VERSIONED = ("version", "release", "build", "section", "clause", "article", "rule")
# Two backticks that two apostrophes close are TeX's quotation marks.
_INLINE_CODE = re.compile(r"(?<!`)(`(?!`)|``(?![^`\n]*''))([^`\n]+)\1(?!`)")
# C6H12O6 and 20x30cm
_NO_CODE = re.compile(r"(?:[A-Z][a-z]?\d{0,2})+|\d+(?:x|h|ft|[eE])\d+[a-z]{0,3}")
_HOST = re.compile(r"(\w+://[^/@?#]+|www\.[^/?#]+|[\w.+-]+@.+|[\w.-]+\.[a-z]+(?=/$))(/$)?")
_SUFFIXES = ("com", "net", "org", "gov", "info", "log", "zip", "bat", "lock", "java", "doc", "tar")
_LONGEST = 100


def without_markup(text: str, literals: Sequence[Span] = ()) -> str:
    """The text with `HIDDEN` in place of each character of markup, so that offsets hold.

    Nothing within `literals` or fenced code is markup.
    """
    if not _ANY.search(text):
        return text
    spans, kept = [], list(literals)
    for fence in FENCE.finditer(text):
        spans += [(fence.start(), fence.start("code")), (fence.end("code"), fence.end())]
        kept.append(fence.span("code"))
    prose = filled(text, kept, "x")
    spans += [match.span() for match in _LAYOUT.finditer(prose)]
    labels = [label.span(1 if label[1] else 2) for label in _LABEL.finditer(prose)]
    spans += compress(labels, counting([prose[start:end] for start, end in labels]))
    for match in _CITATION.finditer(prose):
        start = match.start()
        if start and not _BEFORE_VALUE.search(text[max(0, start - 20) : start]):
            spans.append(match.span())
    return filled(text, spans + emphasis_marks(prose), HIDDEN)


def emphasis_marks(text: str) -> list[Span]:
    """The spans of backticks, and of the asterisks and underscores that open or close emphasis."""
    spans: list[Span] = []
    for _ in range(2):  # one emphasis may hold another
        matches = _EMPHASIS.finditer(filled(text, spans, " "))
        spans += [match.span(n) for match in matches for n in (1, 2, 4) if match[n]]
    return spans


def filled(text: str, spans: Sequence[Span], filler: str) -> str:
    """The text with a filler in place of each character of those spans."""
    if not spans:
        return text
    characters = list(text)
    for start, end in spans:
        characters[start:end] = filler * (end - start)
    return "".join(characters)


def literal_spans(text: str) -> list[Span]:
    """The spans of the literals, in order and never overlapping."""
    if not _MAY_HAVE_ONE.search(text):
        return []
    spans = [_balanced(text, *x.span()) for x in _LITERAL.finditer(text) if _is_literal(x)]
    for version in _VERSION.finditer(text):
        start, end = version.span("number")
        if _is_version(version) and not any(i < end and start < j for i, j in spans):
            spans.append((start, end))
    return sorted(spans)


def inline_code(text: str) -> list[Span]:
    """The spans of the code between backticks."""
    return [code.span(2) for code in _INLINE_CODE.finditer(text)] if "`" in text else []


def spelling(literal: str) -> str:
    """One spelling for what can't matter: a host name's case, and a slash after a bare one.

    A very long literal is shortened for the network's sake, and a checksum keeps it apart.
    """
    if host := _HOST.match(literal):
        literal = host[1].lower() + literal[host.end() :]
    literal = "[x]" if literal == "[X]" else literal
    if len(literal) > _LONGEST:
        return f"{literal[:_LONGEST]}{zlib.crc32(literal.encode(errors='replace')):x}"
    return literal


def _is_literal(match: re.Match[str]) -> bool:
    if flag := match["flag"]:  # and no dash, nor a bullet without its space
        word = flag.lstrip("-")
        if len(word) == 1 or flag[1] == "-":
            return True
        before = match.string[max(0, match.start() - 8) : match.start()].rstrip(" ")
        return bool(before[-1:].strip() and term(word).flags & CONTENT) and not is_english(word)
    if dotted := match["dotted"]:
        return _is_a_name(dotted)
    if camel := match["camel"]:
        return not units_spelt(camel)
    return not (match["code"] and _NO_CODE.fullmatch(match["code"]))


def _is_a_name(dotted: str) -> bool:
    """Whether it names a file or a host, unlike "e.g", "km/h", "he/she/they", "3.5" or "hot.so"."""
    parts = re.split(r"[./]", dotted.rstrip("/"))
    if "_" in dotted or re.fullmatch(r"v?\d+(?:\.\d{1,2}){2}(?<!\.\d\d)|\d+(?:\.\d+){3}.*", dotted):
        return not re.fullmatch(r"\d{1,3}(?:\.\d{3})+", dotted)
    if any(units_spelt(part.lstrip("0123456789")) for part in parts[:-1] if len(part) < 5):
        return False
    names = [part for part in parts if part[:1].isalpha()]
    if "." not in dotted:
        return len(names) > 2 and not all(len(x) < 4 or _is_word(x.lower()) for x in names)
    ending = re.match(r"[a-z][a-z0-9]*", dotted.rpartition(".")[2])
    if not ending or len(parts[0]) < 2 or (len(ending[0]) < 2 and ending[0] not in "ch"):
        return False
    return not _is_word(ending[0]) or ending[0] in _SUFFIXES or "/" in dotted


def _is_word(word: str) -> bool:
    return is_english(word) or not term(word).flags & CONTENT


def _is_version(match: re.Match[str]) -> bool:
    name = match["name"]
    if units_spelt(match[3] or "") or units_spelt(name):
        return False
    named = name[0].isupper() and term(name).flags & CONTENT and not is_verb(name.lower())
    return bool(named) or name.lower() in _VERSIONED


def _balanced(text: str, start: int, end: int) -> Span:
    """Shorten an address's span so that it ends before the bracket that closes round it."""
    while text.count(")", start, end) > text.count("(", start, end):
        end = text.rfind(")", start, end)
    return start, end
