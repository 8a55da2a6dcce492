"""The pages, and the files that can be downloaded from them."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path, PurePath
from typing import Any

from flask import Blueprint, Response, abort, g, request, send_file

from ists.errors import IstsError
from ists.grading.classroom.answer_key import DEFAULT_MARKS
from ists.grading.classroom.exports import wording_of
from ists.grading.classroom.gradebook import canvas_sheet, moodle_sheet
from ists.grading.classroom.marking import results
from ists.grading.classroom.outputs import write_outputs
from ists.grading.classroom.records import MarkedAnswer
from ists.grading.review import views
from ists.grading.review.paper import fingerprint
from ists.grading.review.session import Review, Seen
from ists.grading.review.store import NotSaved
from ists.grading.review.views import Group, Progress
from ists.rendering.html import templates

_LISTED = 40  # groups under the open one, until the teacher asks for all
# For each download, the output that it is and the end of its name.
_DOWNLOADS = {
    "workbook": ("answers", ".xlsx"),
    "page": ("answers", ".html"),
    "gradebook": ("gradebook", "-gradebook.csv"),
    "moodle": ("moodle", "-moodle.csv"),
    "canvas": ("canvas", "-canvas.csv"),
}


def pages(review: Review) -> Blueprint:
    routes = Blueprint("pages", __name__)

    @contextmanager
    def locked() -> Iterator[None]:
        with review.lock:
            with suppress(NotSaved):  # The next save says so.
                review.store.reconcile()
            # Taken first, so that what is read while the page is rendered is still news.
            g.state = views.state(review)
            yield

    @routes.get("/")
    @routes.get("/<any(key, finish, sheets):name>")
    @locked()
    def page(name: str = "") -> str:
        draw = {"": marking, "key": key, "finish": finish, "sheets": sheets}[name]
        return draw(review, views.progress_by_question(review))

    @routes.get("/state")
    @locked()
    def state() -> Response:
        return Response(g.state, mimetype="text/plain")

    routes.add_url_rule("/download/<what>", "download", locked()(partial(download, review)))
    routes.add_url_rule("/review.<any(css, js):kind>", "asset", _asset)
    return routes


def marking(review: Review, questions: list[Progress]) -> str:
    """The page for the answer `at`, or else for the unmarked group at `place`."""
    now = _chosen(questions)
    if not now.question.references:
        return key(review, questions)
    review.grader.awaited = now.question.name
    at, find = request.args.get("at"), request.args.get("find", "").strip()
    groups = [group for group in now.groups if not find or _has(review, group, find)]
    left = [group for group in groups if not group.marked]
    named = [group for group in now.groups if any(m.submission.id == at for m in group.members)]
    place = max(0, request.args.get("place", 0, type=int))
    group = next(iter(named or left[place:] or left or (groups if find else [])), None)
    index = next((n for n, other in enumerate(groups) if other is group), -1)
    return _page(
        review,
        "marking.html",
        questions,
        now=now,
        group=group,
        before=groups[index - 1] if index > 0 else None,
        after=groups[index + 1] if index + 1 < len(groups) else None,
        place=index if 0 <= index < len(left) else 0,
        left=left,
        done=groups[len(left) :],
        find=find,
        whole=(whole := "all" in request.args),
        listed=len(groups) if whole else _LISTED,
        seen=partial(_seen, review),
    )


def key(review: Review, questions: list[Progress]) -> str:
    now = _chosen(questions)
    asked = now.question
    draft = asked if asked.references else review.paper.drafts.get(now.id, asked)
    points = [replace(point, wordings=point.wordings or ("",)) for point in draft.points]
    capped = draft.rubric and draft.marks != round(sum(point.marks for point in points), 6)
    more = {"points": points, "capped": capped, "seen": fingerprint(asked)}
    # The usual total is a mere placeholder until the question has a reference or marks.
    total = draft.marks if asked.references or now.marked or draft.marks != DEFAULT_MARKS else ""
    worded = wording_of(asked.name) and asked.wording in (None, wording_of(asked.name))
    return _page(review, "key.html", questions, now=now, worded=worded, total=total, **more)


def finish(review: Review, questions: list[Progress]) -> str:
    notes, imports = list[str](), []
    ready = review.paper.quiz and not any(question.waiting for question in questions)
    for name, sheet in (("moodle", moodle_sheet), ("canvas", canvas_sheet)) if ready else ():
        with suppress(IstsError):  # for want of a column by which it could find the students
            sheet(review.whole(), notes)
            imports.append(name)
    totals = results(review.whole()) if ready else None
    messages = dict.fromkeys(notes + review.outcome)
    downloads = {what: review.store.out.stem + end for what, (_, end) in _DOWNLOADS.items()}
    more = {"results": totals, "imports": imports, "told": messages, "downloads": downloads}
    return _page(review, "finish.html", questions, **more)


def sheets(review: Review, questions: list[Progress]) -> str:
    """The feedback sheets, of every student or of the one who was chosen."""
    if not review.paper.quiz or any(question.waiting for question in questions):
        return finish(review, questions)
    graded, chosen = review.whole(), request.args.get("student", "")
    everyone = [result for result in results(graded) if result.answers]
    shown = [result for result in everyone if chosen in ("", result.student.name)]
    more = {"everyone": everyone, "chosen": chosen, "results": shown, "paper": graded.quiz}
    return _page(review, "handing_out.html", questions, **more)


def download(review: Review, what: str) -> Response:
    output, ending = _DOWNLOADS.get(what) or abort(404)
    try:
        with tempfile.TemporaryDirectory(prefix="ists-") as folder:
            path = Path(folder, review.store.out.stem + ending)
            write_outputs({output: path}, review.whole())
            content = BytesIO(path.read_bytes())
    except OSError as error:
        raise NotSaved(f"It can't be made ({error.strerror}). Free some space.") from error
    return send_file(content, as_attachment=True, download_name=path.name)


def _asset(kind: str) -> Response:
    mimetype = "text/css" if kind == "css" else "text/javascript"
    return Response(_render(f"review.{kind}"), mimetype=mimetype)


def _chosen(questions: Sequence[Progress]) -> Progress:
    """The question asked for, or else the first with something to check or a reference."""
    if not questions:
        raise IstsError("Nobody has made an attempt. Export the quiz again.")
    named = [question for question in questions if question.id == request.args.get("q")]
    keyed = [question for question in questions if question.question.references]
    unsure = [q for q in keyed if q.waiting or q.to_check or not q.marked]
    return (named or unsure or keyed or questions)[0]


def _has(review: Review, group: Group, words: str) -> bool:
    texts = [item.submission.text for item in group.members]
    if not _hidden(review):
        texts += [item.submission.student.name for item in group.members]
    return any(words.casefold() in text.casefold() for text in texts)


def _hidden(review: Review) -> bool:
    return review.store.settings.get(views.NAMES) == "hidden"


def _seen(review: Review, members: Sequence[MarkedAnswer]) -> Seen:
    return {item.submission.id: review.version(item.submission.id) for item in members}


def _page(review: Review, name: str, questions: list[Progress], **context: Any) -> str:
    shared = {
        "review": review,
        "views": views,
        "questions": questions,
        "quiz": PurePath(review.paper.table).stem,
        "hidden": _hidden(review),
        "misses": views.misses(questions),
        "now": None,
        "state": g.state,
    }
    return _render(name, **shared | context)


def _render(name: str, **context: Any) -> str:
    environment = templates("ists.grading.review", "ists.grading.classroom")
    return environment.get_template(name).render(context)
