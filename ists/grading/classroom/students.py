"""Telling which rows of a table belong to which student.

Two rows are one student's if they share an id or a whole name, and no column about the student
tells them apart. Rows that share one and still differ are kept apart, and the teacher is told.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ists.tables import names
from ists.tables.cells import cell_text
from ists.tables.columns import ADDED_PREFIX, named
from ists.tables.table import Row, Table, some_of

_WHOSE = r"(?:whatis|(?:please)?(?:enter|type|write))?(?:your)?(?:student|pupil|candidate|learner)?"
_NAME = re.compile(
    rf"{_WHOSE}s?(?:full|first|last|given|family|fore|sur|middle|other|preferred|christian|second"
    r"|display|firstandlast|firstnameandlast)?names?\d?|first|last|initials?"
)
_ID = re.compile(
    rf"{_WHOSE}(?:school|university)?email(?:address)?|(?:your)?(?:student|pupil|candidate|learner"
    r"|roll|registration|admission|matric(?:ulation)?|exam|sis|sisuser|sislogin|login|user|id)"
    r"(?:id|no|num|number|code|idnumber)"
)
_CLASSES = ("class", "section", "sectionnames", "group", "tutorgroup", "form", "period", "school")
_NO_NAME = frozenset({"", "anonymous", "anon", "unknown"})
_NO_ID = _NO_NAME | {"na", "nan", "none", "null", "nil", "tbc", "tbd", "noid", "missing", "idk"}
# What Excel leaves of a long number: 1.23457E+11, or 15 digits and then zeros.
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?e\+\d+|[1-9]\d{14}0+")
_MOST_SHARING = 50  # what more people than this have in common identifies nobody

_Cells = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Student:
    name: str  # as shown; no other student has the same
    key: str  # stays when rows are added to the export; empty for a row that names nobody
    row: Row  # the first row, with what it leaves blank about the student filled from the others
    signs: tuple[tuple[str, str], ...] = ()  # "name", "id HEADER" or "class HEADER", with a value


@dataclass(frozen=True, slots=True)
class IdentityColumns:
    """The columns that tell of the student."""

    ids: list[int]
    names: list[int]
    classes: list[int]

    @property
    def all(self) -> list[int]:
        return [*self.ids, *self.names, *self.classes]


def identity_columns(table: Table) -> IdentityColumns:
    """Find the columns that describe the student, by their headers alone."""
    headers = [names.normalised(column.removesuffix(" (2)")) for column in table.columns]
    original = [i for i, column in enumerate(table.columns) if not column.startswith(ADDED_PREFIX)]
    known = {*names.STUDENT_IDS, "id"}
    ids = [i for i in original if headers[i] in known or _ID.fullmatch(headers[i])]
    naming = [i for i in original if _NAME.fullmatch(headers[i])]
    return IdentityColumns(ids, naming, named(table, _CLASSES))


def identify(
    table: Table, rows: Sequence[Row], asked: Sequence[str] = (), chosen: Sequence[int] = ()
) -> tuple[list[Student], list[int]]:
    """Each row's student, and the columns that show who that is. Doubts go into `table.notes`.

    `asked` is each row's question in a long table. `chosen` columns, the user's, decide alone.
    """
    who = _about_students(table, rows, asked)
    if chosen:
        who = IdentityColumns(list(chosen), [i for i in who.names if i not in chosen], [])
    cells = [
        tuple(_as_id(row[i]) if i in who.ids else _as_name(row[i]) for i in who.all) for row in rows
    ]
    person_of, clashing = _by_choice(cells, who) if chosen else _by_rule(cells, who)
    people: dict[_Cells | int, list[int]] = defaultdict(list)
    for n, identity in enumerate(cells):
        people[person_of.get(identity, n)].append(n)
    shown = {i for k, i in enumerate(who.all) if any(identity[k] for identity in cells)}
    shown -= set(who.names if chosen else () if clashing else who.classes)
    columns = sorted(shown) if person_of or shown - set(who.classes) else []
    students: dict[int, Student] = {}
    taken: dict[str, int] = defaultdict(int)
    for person, numbers in people.items():
        row = list(rows[numbers[0]])
        for k, i in enumerate(who.all):
            row[i] = next((rows[n][i] for n in numbers if cells[n][k]), row[i])
        parts = [cell_text(row[i]).strip() for i in columns if _as_name(row[i])]
        name = " ".join(parts) or f"row {numbers[0] + 1}"
        taken[name] += 1
        name += f" ({taken[name]})" if taken[name] > 1 else ""
        key = "" if isinstance(person, int) else "|".join(filter(None, person))
        signs = () if isinstance(person, int) else _signs(table, who, row)
        students |= dict.fromkeys(numbers, Student(name, key, row, signs))
    listed = [students[n] for n in range(len(rows))]
    _tell(table, who, cells, listed, asked, clashing, bool(chosen))
    return listed, columns


def is_known_id(cell: object) -> bool:
    """False for a placeholder such as N/A, and for a number that Excel has rounded."""
    return _is_sure(_as_id(cell))


def _signs(table: Table, who: IdentityColumns, row: Row) -> tuple[tuple[str, str], ...]:
    header = {i: names.normalised(table.columns[i]) for i in who.all}
    signs = [(f"id {header[i]}", _as_id(row[i])) for i in who.ids if is_known_id(row[i])]
    signs += [(f"class {header[i]}", _as_name(row[i])) for i in who.classes]
    signs += [("name", _as_name(" ".join(_as_name(row[i]) for i in who.names)))]
    return tuple(sign for sign in signs if sign[1])


def _about_students(table: Table, rows: Sequence[Row], asked: Sequence[str]) -> IdentityColumns:
    """`identity_columns`, less an "ID" that numbers responses and a "Section" of the paper."""
    who, bare = identity_columns(table), named(table, ["id"])
    others = [i for i in (*who.ids, *who.names) if i not in bare]
    forms = named(table, ["starttime"]) and named(table, ["completiontime"])  # Microsoft's
    dropped = set(bare if forms else ())
    for i in (*bare, *who.classes) if len(set(asked)) > 1 else ():
        values = [cell_text(row[i]) for row in rows]
        follows_question = len(set(zip(asked, values, strict=True))) == len(set(asked))
        if follows_question or (i in bare and len(set(values)) == len(rows)):
            dropped |= {i} if others or i not in bare else set()
    ids, classes = ([i for i in columns if i not in dropped] for columns in (who.ids, who.classes))
    return IdentityColumns(ids, who.names, classes)


def _by_rule(cells: list[_Cells], who: IdentityColumns) -> tuple[dict[_Cells, _Cells], set[_Cells]]:
    """The person for all cells that name one, and the cells that clash with another's."""
    ids, last = len(who.ids), len(who.ids) + len(who.names)
    people: list[_Cells] = []
    holders: dict[object, set[int]] = defaultdict(set)
    places: dict[_Cells, int] = {}
    clashing: set[_Cells] = set()
    # The fullest first, so that a row with blanks meets everyone whom it might be.
    for identity in sorted(
        dict.fromkeys(cells), key=lambda identity: (identity.count(""), *map(bool, identity))
    ):
        numbers = [(k, identity[k]) for k in range(ids) if _is_sure(identity[k])]
        name = tuple(sorted(" ".join(identity[ids:last]).split()))
        signs: list[object] = [*numbers, *([name] if name else [])]
        if not signs:
            continue
        near = {p for sign in signs if len(holders[sign]) <= _MOST_SHARING for p in holders[sign]}
        fitting = []
        for p in near:
            pairs = list(zip(identity, people[p], strict=True))
            agrees = all(x == y for x, y in pairs if x and y)
            adds = any(x and not y for x, y in pairs)
            if agrees and (not adds or any(people[p][k] == value for k, value in numbers)):
                fitting.append(p)
        if len(fitting) == 1:
            (place,) = fitting
            people[place] = tuple(x or y for x, y in zip(identity, people[place], strict=True))
        else:
            place = len(people)
            clashing |= {identity, *(people[p] for p in near)} if near else set()
            people.append(identity)
        places[identity] = place
        for sign in signs:
            holders[sign].add(place)
    return {identity: people[place] for identity, place in places.items()}, clashing


def _by_choice(
    cells: list[_Cells], who: IdentityColumns
) -> tuple[dict[_Cells, _Cells], set[_Cells]]:
    """Group rows by the chosen columns. Where one is blank, the names must agree too."""
    ids = len(who.ids)
    person_of = {
        identity: identity[:ids] if all(map(_is_sure, identity[:ids])) else identity
        for identity in cells
        if any(map(_is_sure, identity))
    }
    spellings: dict[_Cells, set[_Cells]] = defaultdict(set)
    for identity, person in person_of.items():
        spellings[person] |= {identity} if any(identity[ids:]) else set()
    clashing = {identity for alike in spellings.values() if len(alike) > 1 for identity in alike}
    return person_of, clashing


def _tell(
    table: Table,
    who: IdentityColumns,
    cells: list[_Cells],
    students: list[Student],
    asked: Sequence[str],
    clashing: set[_Cells],
    chosen: bool,
) -> None:
    def note(text: str, concerned: Iterable[Student], remedy: str) -> None:
        if listed := some_of(repr(student.name) for student in concerned):
            table.notes.append(f"{text}: {listed}. {remedy}")

    rows = list(zip(students, cells, strict=True))
    ids = len(who.ids)
    unsure = (student for student, identity in rows if identity in clashing)
    if chosen:
        note("Rows with different names were taken as one student", unsure, "Check --student.")
    else:
        remedy = "To join them, mend the table or give --student COLUMN."
        note("Kept apart, though they share an id or a name", unsure, remedy)
    rounded = (
        student for student, identity in rows if any(map(_ROUNDED.fullmatch, identity[:ids]))
    )
    note("Ids that Excel has rounded were not relied on", rounded, "Export the table again.")
    if any(student.key for student in students):
        nobody = (student for student in students if not student.key)
        note("Rows that name nobody count as a student each", nobody, "Fill in who answered.")
    else:
        table.notes.append("No column says who answered, so each row is a student. Give --student.")
    times: dict[tuple[str, str], int] = defaultdict(int)
    by_name = []
    for n, (student, identity) in enumerate(rows):
        times[sitting := (student.name, asked[n] if asked else "")] += 1
        if times[sitting] > 1 and not chosen and not any(map(_is_sure, identity[:ids])):
            by_name.append(student)
    remedy = "If they are namesakes, add a column of ids."
    note("Rows with one name and no id were taken as one student's attempts", by_name, remedy)


def _as_id(cell: object) -> str:
    text = " ".join(names.folded(cell_text(cell)).split())
    return "" if re.sub(r"[\W_]+", "", text) in _NO_ID else text


def _is_sure(text: str) -> bool:
    return bool(text) and not _ROUNDED.fullmatch(text)


def _as_name(cell: object) -> str:
    """ "Lee, Ann" is "ann  lee". Accents count, since they tell names apart."""
    text = names.folded(cell_text(cell))
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in re.sub("['’]", "", text))
    name = " ".join(sorted("".join(kept).split()))
    return "" if name in _NO_NAME or text.strip("# ") == "n/a" else name
