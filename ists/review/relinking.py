"""Finding a marked answer again, in an export that tells other things about its student.

An answer's id comes from every cell about the student, so it changes when an id is filled in or a
name is corrected. Beside each mark the store has the student's signs, each as a digest.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations

from ists.classroom.records import Quiz, Submission, answer_id
from ists.review.paper import fingerprint
from ists.review.store import Store

_FILLED_IN = 3  # the most cells about a student that an earlier export is thought to have lacked


def signs_setting(answer: Submission) -> tuple[str, str]:
    return f"answer {answer.id}", json.dumps([fingerprint(answer.content), _signs(answer)])


def relinked(quiz: Quiz, store: Store) -> Quiz:
    """The quiz, with each answer under the id of its latest mark.

    A mark moves only to the same text for the same question, and only if one student fits.
    """
    present = {answer.id for answer in quiz.submissions}
    stray = [id for id in store.entries if id not in present]
    if not stray:
        return quiz
    by_content: dict[str, list[Submission]] = defaultdict(list)
    by_earlier_id: dict[str, set[str]] = defaultdict(set)
    for answer in quiz.submissions:
        by_content[fingerprint(answer.content)].append(answer)
        for id in _earlier_ids(answer):
            by_earlier_id[id].add(answer.id)
    ids: dict[str, str] = {}
    for id in sorted(stray, key=lambda id: store.entries[id].step):
        content, signs = json.loads(store.settings.get(f"answer {id}", '["", {}]'))
        alike = {a.id for a in by_content[content] if _likeness(signs, _signs(a)) > 0}
        fitting = by_earlier_id[id] or alike
        if len(fitting) == 1:
            (now,) = fitting
            if now not in store.entries or store.entries[now].step < store.entries[id].step:
                ids[now] = id
    answers = [replace(answer, id=ids.get(answer.id, answer.id)) for answer in quiz.submissions]
    marks = {ids.get(id, id): mark for id, mark in quiz.marks.items()}
    return replace(quiz, submissions=answers, marks=marks)


def _earlier_ids(answer: Submission) -> Iterator[str]:
    """Those that it had while some cells about the student were still empty."""
    cells = answer.student.key.split("|")
    for size in range(max(1, len(cells) - _FILLED_IN), len(cells)):
        for some in combinations(cells, size):
            yield answer_id("|".join(some), answer.content)


def _signs(answer: Submission) -> dict[str, str]:
    return {kind: fingerprint(value) for kind, value in answer.student.signs}


def _likeness(before: Mapping[str, str], now: Mapping[str, str]) -> int:
    """An id outweighs a name, and a class can only tell two students apart."""
    weights = {"id": (2, -2), "name": (1, -1), "class": (0, -1)}
    shared = before.keys() & now.keys()
    return sum(weights[kind.split()[0]][before[kind] != now[kind]] for kind in shared)
