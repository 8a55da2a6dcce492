"""Results as HTML: a fragment for a notebook, and self-contained pages of cards."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from ists.rendering.segments import (
    VERDICT_WORDS,
    Plain,
    SideName,
    chance_words,
    relation_words,
    segments,
    showable,
)

# A class for the look and a sign for each side, so that no relation is told by colour alone.
_LOOKS = {
    "EQUI": ("same", "=", "="),
    "OPPO": ("opposite", "≠", "≠"),
    "SPE1": ("detail", "+", "−"),
    "SPE2": ("detail", "−", "+"),
    "SIMI": ("similar", "≈", "≈"),
    "REL": ("related", "~", "~"),
}

_SHOWN_AT_FIRST = 50
_CARDS_GO_HERE = "<!-- cards -->"
_FLAG_WORDS = {
    "changed": "Any difference",
    "number": "Number changed",
    "negation": "Negation",
    "opposite": "Opposite",
    "role": "Roles swapped",
    "name": "Name changed",
    "time": "Time changed",
    "certainty": "Certainty changed",
    "scope": "Scope changed",
    "term": "Term changed",
    "literal": "Literal changed",
    "order": "Order changed",
    "other": "Other words changed",
    "warning": "With a warning",
    "error": "Not compared",
}


@dataclass(frozen=True, slots=True)
class StyledText:
    """A run of text: linked, unmatched (`look` is "alone"), or between chunks (no `look`)."""

    text: str
    look: str = ""
    links: str = ""  # the numbers of its links, from 1
    sign: str = ""
    title: str = ""
    runs: tuple[tuple[str, bool], ...] = ()  # as in `TextRun`


@dataclass(frozen=True, slots=True)
class Card:
    title: str
    a: Sequence[StyledText]
    b: Sequence[StyledText]
    score: float | None = None
    result: Plain | None = None
    error: str = ""
    names: tuple[str, str] = ("A", "B")  # of the two sides
    flags: tuple[str, ...] = ()  # what the page's filter offers
    cells: Sequence[tuple[str, str]] = ()  # the row's other columns
    more: Plain = field(default_factory=dict)  # for a page's own card template


def pair_card(title: str, result: Plain, names: tuple[str, str] = ("A", "B")) -> Card:
    """The card of a result. One with an `error`, or no similarity, shows only its texts."""
    if result["similarity"] is None:
        error = result["error"]["message"] if result["error"] else ""
        texts = [StyledText(result["a"])], [StyledText(result["b"])]
        return Card(title, *texts, error=error, flags=("error",) if error else ())
    flags = [difference["kind"] for difference in result["differences"]]
    flags += ["changed"] * (result["verdict"] != "same") + ["warning"] * bool(result["warnings"])
    texts = _styled_texts(result, "a", names), _styled_texts(result, "b", names)
    return Card(
        title, *texts, result["similarity"], result, names=names, flags=tuple(dict.fromkeys(flags))
    )


def _styled_texts(result: Plain, side: SideName, names: tuple[str, str]) -> list[StyledText]:
    index = "ab".index(side)
    pieces = []
    for segment in segments(result, side):
        if segment.links:
            link = result["links"][segment.links[0]]
            look, *signs = _LOOKS[link["type"]]
            numbers = " ".join(str(number + 1) for number in segment.links)
            title = f"{relation_words(link, *names)}: “{link[('b_text', 'a_text')[index]]}”"
            title += f", score {link['score']:.2g}"
            if link["confidence"] is not None:
                title += f", {link['confidence']:.0%} sure"
            pieces.append(
                StyledText(segment.text, look, numbers, signs[index], title, segment.runs)
            )
        elif segment.alone:
            pieces.append(
                StyledText(
                    segment.text, "alone", title=f"only in {names[index]}", runs=segment.runs
                )
            )
        else:
            pieces.append(StyledText(segment.text, runs=segment.runs))
    return pieces


@dataclass(slots=True)
class _Totals:
    cards: int = 0
    score: float = 0.0
    bands: list[int] = field(default_factory=lambda: [0] * 10)  # half a point each
    flags: Counter[str] = field(default_factory=Counter)
    verdicts: Counter[str] = field(default_factory=Counter)

    def add(self, card: Card) -> None:
        self.cards += 1
        self.flags.update(card.flags)
        if card.result:
            self.verdicts[card.result["verdict"]] += 1
        if card.score is not None:
            self.score += card.score
            self.bands[min(9, int(card.score * 2))] += 1

    @property
    def mean(self) -> float | None:
        return self.score / sum(self.bands) if any(self.bands) else None

    def filters(self, words: Mapping[str, str]) -> list[tuple[str, str, int]]:
        names = [name for name in {**words, **self.flags} if self.flags[name]]
        return [(n, words.get(n, n.capitalize()), self.flags[n]) for n in names]


def notebook_html(result: Plain) -> str:
    """A fragment with its own styles. It needs no script, since notebooks strip those."""
    return templates().get_template("notebook.html").render(card=pair_card("", result))


def write_pair_page(path: Path, result: Plain) -> None:
    page, card = map(templates().get_template, ("pair.html", "pair_card.html"))
    cards = [pair_card("", result)]
    write_page(path, page, card, cards, title="Two texts compared", model=result["model"])


def write_page(
    path: Path,
    page: jinja2.Template,
    card: jinja2.Template,
    cards: Iterable[Card],
    flag_words: Mapping[str, str] | None = None,
    **context: Any,
) -> None:
    """Write a page that extends `page.html`, with cards that are or extend `card.html`.

    `flag_words` names the page's own flags, which come first in its filter. The totals stand
    above the cards but are known after them, so the cards wait on disk.
    """
    totals = _Totals()
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as waiting:
        for one in cards:
            totals.add(one)
            waiting.write(card.render(card=one, hidden=totals.cards > _SHOWN_AT_FIRST))
        filters = totals.filters({**(flag_words or {}), **_FLAG_WORDS})
        whole = page.render(totals=totals, filters=filters, step=_SHOWN_AT_FIRST, **context)
        before, after = whole.split(_CARDS_GO_HERE)
        waiting.seek(0)
        with path.open("w", encoding="utf-8", newline="") as file:
            file.write(before)
            shutil.copyfileobj(waiting, file)
            file.write(after)


def _shown(value: object) -> object:
    return showable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


@cache
def templates(*packages: str) -> jinja2.Environment:
    """The shared templates, and those in the `templates` folders of these packages."""
    loaders = [jinja2.PackageLoader(name) for name in (*packages, "ists.rendering")]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        finalize=_shown,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"relation": relation_words, "chance": chance_words}
    environment.globals["verdict_words"] = VERDICT_WORDS
    return environment
