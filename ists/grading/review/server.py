"""The server, and what the page may ask of it. Each request is a JSON object, as is its reply.

It answers only its own page, on this computer, at an address that is a secret.
"""

import logging
import secrets
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any, TypeVar

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from ists.errors import IstsError
from ists.grading import Rubric, RubricPoint
from ists.grading.classroom.answer_key import Question, marks_in
from ists.grading.classroom.exports import question_code
from ists.grading.review.pages import pages
from ists.grading.review.session import Review, Seen, UndoStep, in_words
from ists.grading.review.store import Conflict, NotSaved
from ists.grading.review.views import NAMES

HOST = "127.0.0.1"
MAX_REQUEST_BYTES = 4_000_000  # enough to name every answer of the largest class
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
        "img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
MAX_TEXT = 10_000  # characters of a comment or a reference
MAX_WORDINGS = 200  # in the key of one question

T = TypeVar("T")
# A `message` for the teacher, perhaps where to `go`, and the `step` to undo with `what` it was.
Reply = dict[str, str | int]


@contextmanager
def serving(review: Review, port: int = 0) -> Iterator[str]:
    """Serve from other threads while the block lasts. Yields the page's address."""
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        remedy = "Give another --port, or none."
        raise IstsError(f"Port {port} can't be used ({error.strerror}). {remedy}") from error
    with listener:
        port, token = listener.getsockname()[1], secrets.token_urlsafe(24)
        logging.getLogger("werkzeug").setLevel(logging.CRITICAL)  # Its lines have the token.
        app = _application(review, port, token)
        server = make_server(HOST, port, app, threaded=True, fd=listener.fileno())
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True).start()
        try:
            yield f"http://{HOST}:{port}/{token}/"
        finally:
            server.shutdown()


def _application(review: Review, port: int, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (HOST, "localhost")}

    @app.before_request
    def guard() -> None:
        host, origin = request.headers.get("Host"), request.headers.get("Origin")
        reads = request.method in ("GET", "HEAD")
        if host not in hosts or not (origin == f"http://{host}" or (reads and origin is None)):
            abort(403, "This page answers only itself, on this computer.")
        given = request.path.lstrip("/").partition("/")[0]
        if not secrets.compare_digest(given.encode(errors="replace"), token.encode()):
            abort(403, "Open the whole address that `ists review` printed. It is new each time.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> Response:
        return Response(error.description, error.code, mimetype="text/plain")

    @app.errorhandler(IstsError)
    def failed(error: IstsError) -> Response:
        status = 409 if isinstance(error, Conflict) else 507 if isinstance(error, NotSaved) else 400
        return Response(str(error).encode(errors="replace"), status, mimetype="text/plain")

    app.register_blueprint(pages(review), url_prefix=f"/{token}")
    for act in (mark, preview, regroup, undo, redo, key, names, write):
        name, answer = act.__name__, partial(_answer, review, act)
        app.add_url_rule(f"/{token}/do/{name}", name, answer, methods=["POST"])
    return app


def mark(review: Review, sent: object) -> Reply:
    seen, marks = _seen(sent), _number(sent, "marks")
    edited = isinstance(sent, dict) and sent.get("feedback") is not None
    feedback = _text(sent, "feedback") if edited else None
    step = review.mark(seen, marks, _text(sent, "comment"), feedback)
    answers = f" for {len(seen):,} answers" if len(seen) > 1 else ""
    given = "" if marks is None else f" {in_words(marks)}"
    saved = review.card(seen).feedback
    return _done(review, step, f"Saved{given}{answers}.") | {"feedback": saved}


def preview(review: Review, sent: object) -> Reply:
    """The feedback that would be suggested under a mark, or else under the present one."""
    item, marks = review.card(_seen(sent)), _number(sent, "marks")
    return {"feedback": item.suggested_feedback(item.marks if marks is None else marks)}


def regroup(review: Review, sent: object) -> Reply:
    apart = _field(sent, "apart", bool)
    step = review.regroup(_seen(sent), apart)
    return _done(review, step, "Taken out, to be marked apart." if apart else "Put back.")


def undo(review: Review, sent: object, undone: bool = True) -> Reply:
    number = _field(sent, "step", int)
    step = review.steps[number] if 0 <= number < len(review.steps) else abort(404)
    review.set_undone(step, undone)
    return {"message": f"{'Undid' if undone else 'Redid'} {step.what}.", "go": step.address}


def redo(review: Review, sent: object) -> Reply:
    return undo(review, sent, undone=False)


def key(review: Review, sent: object) -> Reply:
    before = review.paper.questions.get(_text(sent, "question")) or abort(404)
    step = review.change_key(_question(before, sent), _text(sent, "seen"))
    return _done(review, step, f"Saved in {review.paper.key_path}.")


def names(review: Review, sent: object) -> Reply:
    state = "hidden" if _field(sent, "hidden", bool) else "shown"
    review.store.set(NAMES, state)
    return {"message": f"Names are {state}."}


def write(review: Review, sent: object) -> Reply:
    review.write()
    return {"message": f"Wrote {', '.join(map(str, review.files.values()))}."}


def _answer(review: Review, act: Callable[[Review, object], Reply]) -> Reply:
    try:
        sent = request.get_json()
    except RecursionError:
        abort(400)
    with review.lock:
        review.store.reconcile()
        return act(review, sent)


def _done(review: Review, step: UndoStep | None, message: str) -> Reply:
    if step is None:
        return {"message": message}
    return {"message": message, "step": review.steps.index(step), "what": step.what}


def _question(before: Question, sent: object) -> Question:
    """One point without a name is a plain reference, and any more are a rubric."""
    typed = []
    for point in _field(sent, "points", list):
        texts = (_clean(text) for text in _field(point, "wordings", list))
        wordings = tuple(text for text in texts if text.strip(" -"))
        if wordings:
            typed.append(RubricPoint(_text(point, "name"), wordings, _marks(point, "marks")))
    if sum(len(point.wordings) for point in typed) > MAX_WORDINGS:
        raise IstsError(f"A question may have {MAX_WORDINGS} wordings at most.")
    plain = replace(before, references=(), rubric=None, wording=_text(sent, "wording") or None)
    if not typed:
        return plain
    if len(typed) == 1 and not typed[0].name:
        return replace(plain, references=typed[0].wordings, marks=typed[0].marks)
    taken = {question_code(point.name) for point in typed}
    free = (name for n in count(1) if question_code(name := f"Point {n}") not in taken)
    points = tuple(replace(point, name=point.name or next(free)) for point in typed)
    if len({question_code(point.name) for point in points}) < len(points):
        raise IstsError("Two points have one name. Give each its own.")
    total = round(sum(point.marks for point in points), 6)
    rubric = Rubric(points, _marks(sent, "out_of") if _text(sent, "out_of") else total)
    return replace(plain, references=(rubric.text,), marks=rubric.out_of, rubric=rubric)


def _marks(sent: object, name: str) -> float:
    if marks := _number(sent, name):
        return marks
    raise IstsError("A reference or a point must be worth more than 0 marks.")


def _number(sent: object, name: str) -> float | None:
    """None if the box is empty."""
    text = _text(sent, name)
    if text and marks_in(text) is None:
        raise IstsError(f"{text[:20]!r} is not a number of marks, such as 2 or 1.5.")
    return marks_in(text)


def _seen(sent: object) -> Seen:
    return _field(sent, "answers", dict) or abort(400, "The request names no answer.")


def _text(sent: object, name: str) -> str:
    return _clean(_field(sent, name, str))


def _clean(text: Any) -> str:
    if not isinstance(text, str) or len(text) > MAX_TEXT:
        raise IstsError(f"Not saved: give a text of at most {MAX_TEXT:,} characters.")
    return text.encode(errors="replace").decode().strip()


def _field(sent: object, name: str, kind: type[T]) -> T:
    value = sent.get(name) if isinstance(sent, dict) else None
    if not isinstance(value, kind):
        abort(400, f"The request lacks {name!r}.")
    return value
