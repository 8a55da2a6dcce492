"""One pair at every stage, as text for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ists.alignment import Alignment, Chunk, Link, Sentence
from ists.drawing.segments import showable
from ists.evaluation.error_analysis import Match, match_links
from ists.evaluation.metric import score
from ists.report.layout import METRIC_NAMES, figure
from ists.report.trace_multichunk import multichunk_sections
from ists.report.typeset import aligned_columns
from ists.systems.joint.reasons import Decision, ScoredPair
from ists.systems.multichunk.reasoning import Reasoning
from ists.text import chunkers
from ists.text.chunk_rules import RULES
from ists.text.word_classes import words_of

_FEATURES_SHOWN = 5


@dataclass(frozen=True)
class Trace:
    title: str
    gold: Alignment  # annotated, with the gold chunks
    parsed: Mapping[str, Alignment]  # by chunker, with its chunks before post-processing
    predicted: Alignment  # with the chunks that the system used
    reasons: ScoredPair | Reasoning | None  # of `joint` or of `multichunk`
    folders: Mapping[str, str]  # where each stage's tables lie


def as_text(trace: Trace) -> str:
    sections = {
        trace.title: [f"{name}  {side.text}" for name, side in _sides(trace.gold)],
        "Tokens": _tokens(trace.gold),
        "Chunks": _chunks(trace),
        **_reasons(trace),
        **_outcome(trace.gold, trace.predicted),
        "Tables": aligned_columns(list(trace.folders.items())),
    }
    blocks = ("\n".join([title, *(f"  {x}" for x in lines)]) for title, lines in sections.items())
    return "\n".join(showable(line).rstrip() for line in "\n\n".join(blocks).split("\n"))


def _tokens(pair: Alignment) -> list[str]:
    rows = [("", "token", "lemma", "tag", "entity", "dependency")]
    for name, side in _sides(pair):
        for i, w in enumerate(words_of(side)):
            arc = f"{w.dependency} of {side.tokens[w.head]}" if w.head >= 0 else w.dependency
            rows.append((f"{name}{i}", w.text, w.lemma, w.tag, w.entity, arc))
    return aligned_columns(rows)


def _chunks(trace: Trace) -> list[str]:
    rows = []
    for n, (name, gold) in enumerate(_sides(trace.gold)):
        for chunker, pair in trace.parsed.items():
            chunks = _sides(pair)[n][1].chunks or ()
            rows.append((name, f"{chunker} chunker", _bracketed(gold, chunks)))
            if chunker == chunkers.SHALLOW:
                rows += [("", f"  {rule}", after) for rule, after in _after_each_rule(gold, chunks)]
            elif chunker == chunkers.RULES:
                rows.append(("", "  started by", ", ".join(chunk.rule for chunk in chunks)))
        rows.append((name, "gold", _bracketed(gold, gold.chunks or ())))
        rows.append((name, "used", _bracketed(gold, _sides(trace.predicted)[n][1].chunks or ())))
        rows.append(("", "", ""))
    return aligned_columns(rows[:-1])


def _after_each_rule(sentence: Sentence, chunks: tuple[Chunk, ...]) -> Iterator[tuple[str, str]]:
    for rule in RULES:
        before, chunks = chunks, rule(chunks, words_of(sentence))
        yield rule.__name__, "no change" if chunks == before else _bracketed(sentence, chunks)


def _reasons(trace: Trace) -> dict[str, list[str]]:
    if isinstance(trace.reasons, ScoredPair):
        return _scoring(trace.reasons, trace.predicted)
    if trace.reasons:
        return multichunk_sections(trace.reasons)
    return {"Reasons": ["Only the systems joint and multichunk show how they decided."]}


def _scoring(scored: ScoredPair, pair: Alignment) -> dict[str, list[str]]:
    alone = {(x.a, x.b): x.score for x in scored.unaligned()}
    gains = [(x.score - alone[x.a, None] - alone[None, x.b], x) for x in scored.candidates()]
    candidates: list[Sequence[str]] = [("A", "B", "best type", "score", "gain")]
    candidates += [
        (*_texts(pair, x), x.label, f"{x.score:.2f}", f"{gain:+.2f}")
        for gain, x in sorted(gains, key=lambda item: -item[0])
    ]
    reasons = []
    for reason in scored.reasons():
        reasons += _decision("link ", pair, reason.link)
        reasons += [line for x in reason.rival for line in _decision("rival", pair, x)]
        reasons += [f"With the rival, the whole alignment scores {reason.margin:.2f} less.", ""]
    return {
        "Candidates (the gain is over leaving both chunks unaligned)": aligned_columns(candidates),
        "Features (weight times value) of each link, and of its best rival": reasons[:-1]
        or ["No link was made."],
    }


def _decision(role: str, pair: Alignment, decision: Decision) -> list[str]:
    chunks = " ".join(filter(None, _texts(pair, decision)))
    parts = (f"{name} {value:+.2f}" for name, value in decision.contributions[:_FEATURES_SHOWN])
    return [
        f"{role}  {chunks}  {decision.label} {decision.score:.2f}",
        f"       {', '.join(parts)}",
    ]


def _outcome(gold: Alignment, predicted: Alignment) -> dict[str, list[str]]:
    of_gold, of_system = match_links(gold, predicted)
    figures = score([gold], [predicted]).to_dict()
    said = "  ".join(f"{METRIC_NAMES[metric]} {figure(x)}" for metric, x in figures.items())
    return {
        "Prediction": _links(predicted, of_system, "spurious"),
        "Gold": _links(gold, of_gold, "missed"),
        "F1 of this pair": [said if of_gold or of_system else "Neither has a link."],
    }


def _links(pair: Alignment, matches: Sequence[Match], lone: str) -> list[str]:
    verdicts = {match.link: _verdict(match, lone) for match in matches}
    return aligned_columns(
        [_link(pair, k, verdicts.get(k, "")) for k in pair.with_unaligned().links]
    )


def _link(pair: Alignment, link: Link, verdict: str) -> tuple[str, ...]:
    a, b = pair.a.text_at(link.a), pair.b.text_at(link.b)
    label = " ".join((link.relation, *link.tags, f"{link.score:.2g}" if link.aligned else ""))
    return f"[{a}]" if a else "-", f"[{b}]" if b else "-", label, verdict


def _verdict(match: Match, lone: str) -> str:
    own, other = match.link, match.partner
    if other is None:
        return lone
    same = {
        "tokens": match.same_tokens,
        "type": (own.relation, set(own.tags)) == (other.relation, set(other.tags)),
        "score": own.score == other.score,
    }
    differing = [name for name, is_same in same.items() if not is_same]
    return f"other {', '.join(differing)}" if differing else "same"


def _sides(pair: Alignment) -> list[tuple[str, Sentence]]:
    return [("A", pair.a), ("B", pair.b)]


def _texts(pair: Alignment, decision: Decision) -> list[str]:
    return [
        "" if n is None else f"[{side.text_at((side.chunks or ())[n].positions)}]"
        for side, n in ((pair.a, decision.a), (pair.b, decision.b))
    ]


def _bracketed(sentence: Sentence, chunks: Sequence[Chunk]) -> str:
    """Tokens that no chunk holds stand outside the brackets."""
    tokens = list(sentence.tokens)
    for chunk in chunks:
        tokens[chunk.start] = f"[{f'{chunk.label} ' if chunk.label else ''}{tokens[chunk.start]}"
        tokens[chunk.end - 1] += "]"
    return " ".join(tokens)
