"""What programs read: source code, JSON, JSON Lines and CSV."""

import csv
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from io import StringIO
from itertools import islice
from typing import NamedTuple

from ists.comparing.structure.blocks import CODE, REMARK, VALUE, Block, Mark, Place
from ists.comparing.structure.building import wordless
from ists.comparing.structure.grids import ColumnName, Field, row_of, table_of
from ists.comparison import Span
from ists.text.word_lists import word_set

# Of Pygments' languages, those that are prose, and those in which spaces only part the tokens.
_PROSE = word_set("text markdown restructuredtext tex org asciidoc groff rtf email")
_SETTINGS = (".conf", ".env", ".jsonc")  # which Pygments does not know
_FREE_FORM = word_set(
    "python javascript typescript jsx tsx java kotlin c cpp csharp go rust php sql tsql json"
)

_JSON_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|//[^\n]*|/\*.*?\*/|[\w.+-]+|\S', re.DOTALL)
_JSON_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][+-]?[0-9]{1,9})?")
_JSON_WORDS = word_set("true false null NaN Infinity -Infinity")
_PLAIN_KEY = re.compile(r'"[\w -]+"')
_LARGEST_RECORD = 200  # values; a larger element of an array is compared a value at a time
_INDEX = re.compile(r'("(?:[^"\\]|\\.)*")|(?<=\[)\d+(?=\])')

_WORD = re.compile(r"""["“‘(]?[^\W\d_]+(?:['’-][^\W\d_]+)*[.,;:!?)"”’]*""")
_OPERATOR = re.compile(r"[=<>*|^]")
_EXCEL_HINT = re.compile(r"sep=([,;\t|])(?=\n)")
_TRIAL_ROWS = 50


def language_of(file_name: str) -> str:
    """The language that Pygments takes a file of this name to be in, unless that is prose."""
    from pygments.lexers import find_lexer_class_for_filename as find

    lexer = find(file_name) or find(file_name.lower())
    if not lexer:
        return "ini" if file_name.lower().endswith(_SETTINGS) else ""
    language = (lexer.aliases or ["code"])[0]
    return "" if language in _PROSE else str(language)


def code_blocks(code: str, first_line: int, language: str = "") -> Iterator[Block]:
    """A block for each line, with the number of indentations that are open there."""
    indents: list[int] = []
    for line, text in enumerate(code.split("\n"), first_line):
        if text.strip():
            indent = len(text) - len(text.lstrip())
            indents = [outer for outer in indents if outer < indent] + [indent]
            places = (Place(0, line),)
            yield Block(CODE, text.rstrip(), "", places, len(indents) - 1, language=language)


def is_respaced(old: Block, new: Block) -> bool:
    """Whether two lines of code differ only in spaces that mean nothing in their language."""
    if old.depth != new.depth or "".join(old.text.split()) != "".join(new.text.split()):
        return False
    from pygments.lexers import find_lexer_class_by_name
    from pygments.token import String
    from pygments.util import ClassNotFound

    try:
        lexer = find_lexer_class_by_name(new.language.lower())(startinline=True)
    except ClassNotFound:
        return False
    x, y = (
        [
            word
            for kind, token in lexer.get_tokens(line.text)
            for word in ([token] if kind in String else token.split())
        ]
        for line in (old, new)
    )
    # A lexer may give the two signs of "- -" and of "--" alike.
    signs = [re.findall(r"[-+*/<>=!&|]+", line.text) for line in (old, new)]
    return lexer.aliases[0] in _FREE_FORM and x == y and signs[0] == signs[1]


def is_prose(value: str) -> bool:
    """Whether a cell or a string is two words or more, and little else. A name is no prose."""
    pieces = value.split()
    words = sum([bool(_WORD.fullmatch(piece)) for piece in pieces])
    return words >= max(2, len(pieces) / 2) and not (
        value.istitle() or value.isupper() or _OPERATOR.search(value)
    )


def typed(value: str) -> Decimal | str:
    """The value by which JSON is compared: 1.0 is 1, but neither is "1"."""
    return Decimal(value) if _JSON_NUMBER.fullmatch(value) else value


def delimited_blocks(text: str, usual: str) -> Iterator[Block]:
    """The rows of CSV or TSV. `usual` is the separator that the file's name suggests."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # it is global: never lower it
    separator = max((usual, ",", ";", "\t", "|"), key=lambda sign: _evenness(text, sign))
    if hint := _EXCEL_HINT.match(text):
        separator, text = hint[1], text[hint.end() :]
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True)

    def rows() -> Iterator[list[Field]]:
        line = 1
        for cells in reader:
            yield [Field(" ".join(cell.split()), line) for cell in cells]
            line = reader.line_num + 1

    return table_of(rows(), is_data=True)


def _evenness(text: str, separator: str) -> int:
    """How many of the first rows this separator cuts into the same number of cells."""
    rows = islice(csv.reader(StringIO(text[:100_000]), delimiter=separator), _TRIAL_ROWS)
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


class _Node(NamedTuple):
    """A JSON value. An object or array has members, each with its step in a path."""

    field: Field
    keys: Span  # those between the last value and this one
    members: Sequence[tuple[str, "_Node"]] = ()


def json_blocks(source: str, first_line: int = 1, offset: int = 0) -> list[Block]:
    """A block for each element of an array, and each value outside one. Empty if it isn't JSON.

    Keys are sorted, since their order says nothing. Each value of JSON Lines is a record.
    """
    comments: list[Block] = []
    tokens = _tokens(source, first_line, offset, comments)
    roots: list[_Node] = []
    try:
        for token in tokens:
            if token.text not in "{[" or (roots and token.line == roots[-1].field.line):
                return []
            roots.append(_value(token, tokens, None))
        blocks = [block for root in roots for block in _blocks(root, "", len(roots) > 1)]
    except (ValueError, StopIteration, RecursionError):
        return []
    return blocks and blocks + comments


def _blocks(node: _Node, path: str, is_record: bool) -> Iterator[Block]:
    values = list(islice(_values(node, ""), _LARGEST_RECORD + 1)) if is_record else []
    is_whole = not node.members or 0 < len(values) <= _LARGEST_RECORD
    if is_whole or is_record:
        column = "\0" + _INDEX.sub(r"\1", path)  # an element is known by what it holds
        key = Field(path.removeprefix(".") or "$", node.field.line), (column, Field(""))
        fields, columns = zip(key, *(values or _values(node, "") if is_whole else ()), strict=True)
        yield row_of(fields, columns, VALUE, is_data=True)
    if not is_whole:
        is_array = node.field.text == "["
        for step, member in node.members if is_array else sorted(node.members, key=lambda m: m[0]):
            yield from _blocks(member, path + step, is_array)


def _values(node: _Node, path: str) -> Iterator[tuple[Field, ColumnName]]:
    if not node.members:
        yield node.field, (path, Field(path.removeprefix("."), source=node.keys))
    for step, member in node.members:
        yield from _values(member, path + step)


def _tokens(source: str, line: int, offset: int, comments: list[Block]) -> Iterator[Field]:
    done = 0
    for token in _JSON_TOKEN.finditer(source):
        start, end = token.span()
        line, done = line + source.count("\n", done, start), start
        if token[0][:2] in ("//", "/*"):
            comments.append(wordless(Mark(0, REMARK, "a comment", token[0]), line))
        else:
            yield Field(token[0], line, (offset + start, offset + end))


def _value(first: Field, tokens: Iterator[Field], keys: Span | None) -> _Node:
    """Parse a value. Unlike `json`, this keeps positions and passes over spare commas."""
    if first.text not in "{[":
        is_bare = first.text in _JSON_WORDS or _JSON_NUMBER.fullmatch(first.text)
        return _Node(first if is_bare else Field(_string(first.text), *first[1:]), keys or (0, 0))
    closer, is_due = "}" if first.text == "{" else "]", True
    members: list[tuple[str, _Node]] = []
    while (token := next(tokens)).text != closer:
        if token.text != ",":
            step = f"[{len(members)}]"
            if not is_due or (closer == "}" and next(tokens).text != ":"):
                raise ValueError
            if closer == "}":
                key = _string(token.text)  # an odd one keeps its quotes, so "a.b" is one step
                step = "." + (key[1:-1] if _PLAIN_KEY.fullmatch(key) else key)
                keys, token = ((keys or token.source)[0], token.source[1]), next(tokens)
            members.append((step, _value(token, tokens, keys)))
            keys = None
        is_due = token.text == ","
    empty = Field(first.text + closer, first.line, (first.source[0], token.source[1]))
    return _Node(first if members else empty, keys or (0, 0), members)


def _string(token: str) -> str:
    """Normalise a JSON string, with its quotation marks and only the escapes that it needs."""
    if len(token) < 2 or token[0] != '"':
        raise ValueError
    if "\\" not in token and token.isprintable():
        return token
    text = json.dumps(json.loads(token, strict=False), ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()
