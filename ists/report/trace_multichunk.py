"""The multi-chunk aligner's part of a trace: token links, thresholds, the classifier's reasons."""

from collections.abc import Iterator, Sequence

from ists.alignment import NOALI
from ists.report.typeset import aligned_columns
from ists.systems.multichunk.chunk_aligner import Positions, within
from ists.systems.multichunk.reasoning import Decision, Reasoning

_FEATURES_FOR, _FEATURES_AGAINST = 4, 2


def multichunk_sections(reasoning: Reasoning) -> dict[str, list[str]]:
    reasons = [line for x in reasoning.decisions if x.features for line in _reasons(reasoning, x)]
    return {
        "Token links (each weighs 0.9 x similarity + 0.1 x context)": _token_links(reasoning),
        "Thresholds (cosines of the chunks' mean vectors)": _thresholds(reasoning),
        "Proposed links": _proposals(reasoning),
        "Leftover chunks beside a link": _joins(reasoning),
        "Classifier (what each feature adds to the log-odds against the best rival)": reasons[:-1]
        or ["It was asked about no link."],
    }


def _token_links(reasoning: Reasoning) -> list[str]:
    a, b = reasoning.pair.words
    rows = [
        (
            *(f"A{link.a} {a[link.a].text}", f"B{link.b} {b[link.b].text}", link.step),
            *(f"{link.similarity:.2f} {link.level}", f"{link.context:.2f}"),
            "; ".join(link.evidence),
        )
        for link in reasoning.pair.tokens
    ]
    return _table(("A", "B", "step", "similarity", "context", "evidence"), rows)


def _thresholds(reasoning: Reasoning) -> list[str]:
    cosines = reasoning.thresholds
    high = f"{cosines.high:g}" if cosines.high <= 1 else "none"
    return aligned_columns(
        [
            ("pair", f"{cosines.pair:g}", "from here, two leftover chunks go to the classifier"),
            ("low", f"{cosines.low:g}", "from here, a leftover chunk joins the link beside it"),
            ("high", high, "from here, it doesn't"),
        ]
    )


def _proposals(reasoning: Reasoning) -> list[str]:
    rows = [
        (
            *_texts(reasoning, reasoning.pair.span(x.proposal)),
            "token links" if x.proposal.by_tokens else "cosine",
            f"{x.proposal.cosine:.2f}",
            x.outcome,
        )
        for x in reasoning.decisions
    ]
    return _table(("A", "B", "proposed by", "cosine", "outcome"), rows)


def _joins(reasoning: Reasoning) -> list[str]:
    pair, joined = reasoning.pair, within(reasoning.joins, reasoning.thresholds)
    rows = [
        (
            f"{'AB'[join.side]} {_text(reasoning, join.side, pair.chunks[join.side][join.chunk])}",
            " ".join(_texts(reasoning, pair.span(join.link))),
            f"{join.cosine:.2f}",
            "joined" if join in joined else "left out",
        )
        for join in reasoning.joins
    ]
    return _table(("chunk", "link", "cosine", "outcome"), rows)


def _reasons(reasoning: Reasoning, decision: Decision) -> Iterator[str]:
    label, chances = decision.link.relation if decision.link else NOALI, decision.probabilities
    heading = f"{' '.join(_texts(reasoning, decision.span))}  {label} {chances[label]:.0%}"
    rival = max(sorted(chances.keys() - {label}), key=chances.__getitem__, default=None)
    yield f"{heading}, rival {rival} {chances[rival]:.0%}" if rival else heading
    if rival:
        parts = reasoning.classifier.contributions(decision.features, label, rival).items()
        for word, sign, count in (("for", 1, _FEATURES_FOR), ("against", -1, _FEATURES_AGAINST)):
            ranked = sorted(((sign * value, name) for name, value in parts), reverse=True)[:count]
            if named := [f"{name} {sign * size:+.2f}" for size, name in ranked if size > 0]:
                yield f"  {word:<8}{', '.join(named)}"
    yield ""


def _texts(reasoning: Reasoning, span: tuple[Positions, Positions]) -> list[str]:
    return [_text(reasoning, side, positions) for side, positions in enumerate(span)]


def _text(reasoning: Reasoning, side: int, positions: Positions) -> str:
    return f"[{' '.join(word.text for word in reasoning.pair.words_at(side, positions))}]"


def _table(heading: tuple[str, ...], rows: Sequence[Sequence[str]]) -> list[str]:
    return aligned_columns([heading, *rows]) if rows else ["None."]
