"""One pair at every stage, as text for a terminal."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from tabulate import tabulate

from ists.alignment import NOALI, Alignment, Link, Sentence
from ists.rendering.segments import showable
from ists.report.diagrams import label_of
from ists.report.typeset import figures_line
from ists.study.chunking import chunkers
from ists.study.chunking.chunk_rules import RULES
from ists.study.evaluation.error_analysis import LinkMatch, match_links
from ists.study.evaluation.metric import score
from ists.systems.joint.reasons import ChunkChoice, JointReasoning
from ists.systems.multichunk.aligner import Reasoning
from ists.systems.multichunk.chunk_aligner import LinkSpan
from ists.text.word_classes import words_of

_FEATURES_FOR, _FEATURES_AGAINST, _CLASSES_SHOWN = 4, 3, 4

Sections = dict[str, list[str]]


def as_text(
    title: str,
    gold: Alignment,
    parsed: Mapping[str, Alignment],
    predicted: Alignment,
    reasons: Sections,
    folders: Mapping[str, str],
) -> str:
    """`gold` is annotated, and `parsed` has each chunker's chunks before post-processing."""
    of_gold, of_system = match_links(gold, predicted)
    figures = figures_line(score([gold], [predicted]).to_dict())
    sections = {
        title: [f"{name}  {side.text}" for name, side in _sides(gold).items()],
        "Tokens": _tokens(gold),
        "Chunks": _chunks(gold, parsed, predicted),
        **(reasons or {"Reasons": ["This system does not show how it decided."]}),
        "Prediction": _links(predicted, of_system, "spurious"),
        "Gold": _links(gold, of_gold, "missed"),
        "F1 of this pair": [figures if of_gold or of_system else "Neither has a link."],
        "Tables": _columns(list(folders.items())),
    }
    blocks = ("\n".join([title, *(f"  {x}" for x in lines)]) for title, lines in sections.items())
    return "\n".join(showable(line).rstrip() for line in "\n\n".join(blocks).split("\n"))


def _tokens(pair: Alignment) -> list[str]:
    rows = [("", "token", "lemma", "tag", "entity", "dependency")]
    for name, side in _sides(pair).items():
        for i, w in enumerate(words_of(side)):
            arc = f"{w.dependency} of {side.tokens[w.head]}" if w.head >= 0 else w.dependency
            rows.append((f"{name}{i}", w.text, w.lemma, w.tag, w.entity, arc))
    return _columns(rows)


def _chunks(gold: Alignment, parsed: Mapping[str, Alignment], predicted: Alignment) -> list[str]:
    rows = []
    for name, sentence in _sides(gold).items():
        for chunker, pair in parsed.items():
            side = _sides(pair)[name]
            rows.append((name, f"{chunker} chunker", _bracketed(side)))
            if chunker == chunkers.SHALLOW:
                rows += [("", f"  {rule}", after) for rule, after in _after_each_rule(side)]
            elif chunker == chunkers.RULES:
                rows.append(("", "  started by", ", ".join(x.rule for x in side.chunks or ())))
        rows.append((name, "gold", _bracketed(sentence)))
        rows += [(name, "used", _bracketed(_sides(predicted)[name])), ("", "", "")]
    return _columns(rows[:-1])


def _after_each_rule(sentence: Sentence) -> Iterator[tuple[str, str]]:
    for rule in RULES:
        before = sentence.chunks or ()
        sentence = replace(sentence, chunks=rule(before, words_of(sentence)))
        yield rule.__name__, "no change" if sentence.chunks == before else _bracketed(sentence)


def network_reasons(
    classes: Mapping[LinkSpan, Mapping[str, float]], pair: Alignment, links: Sequence[Link]
) -> Sections:
    """`classes` has each class's probability, by the tokens of two chunks."""
    rows = [
        (
            *_texts(pair, x, y),
            *(f"{name} {p:.0%}" for name, p in _largest(classes[x, y], _CLASSES_SHOWN)),
        )
        for x, y in sorted(classes)
        if any({*x} & {*link.a} and {*y} & {*link.b} for link in links)
    ]
    return {"Classes (the likeliest, for chunks that the network or gold links)": _columns(rows)}


def joint_reasons(scored: JointReasoning, pair: Alignment) -> Sections:
    def texts(x: ChunkChoice) -> list[str]:
        sides = ((pair.a.chunks or (), x.a), (pair.b.chunks or (), x.b))
        return _texts(pair, *(() if n is None else chunks[n].positions for chunks, n in sides))

    def heading(x: ChunkChoice) -> str:
        return f"{' '.join(filter(None, texts(x)))}  {x.label} {x.score:.2f}"

    candidates = [
        (*texts(x), x.label, f"{x.score:.2f}", f"{gain:+.2f}")
        for x, gain in sorted(scored.candidates(), key=lambda candidate: -candidate[1])
    ]
    reasons = []
    for link, rivals, margin in scored.reasons():
        reasons.append(f"link   {heading(link)}")
        for rival in rivals:
            reasons += [f"rival  {heading(rival)}", *_for_and_against(link.minus(rival))]
        reasons += [f"With the rival, the whole alignment scores {margin:.2f} less.", ""]
    return {
        "Candidates (the gain is over leaving both chunks unaligned)": _columns(
            candidates, "A", "B", "best type", "score", "gain"
        ),
        "Features (weight times value for each link, less that for its best rival)": reasons[:-1]
        or ["No link was made."],
    }


def multichunk_reasons(reasoning: Reasoning, predicted: Alignment) -> Sections:
    pair, cosines, sides = reasoning.pair, reasoning.thresholds, (predicted.a, predicted.b)
    tokens = [
        (
            f"A{x.a} {predicted.a.tokens[x.a]}",
            f"B{x.b} {predicted.b.tokens[x.b]}",
            x.step,
            f"{x.similarity:.2f} {x.level}",
            f"{x.context:.2f}",
            "; ".join(x.evidence),
        )
        for x in pair.tokens
    ]
    thresholds = [
        ("pair", f"{cosines.pair:g}", "from here, two leftover chunks go to the classifier"),
        ("low", f"{cosines.low:g}", "from here, a leftover chunk joins the link beside it"),
        ("high", f"{cosines.high:g}" if cosines.high <= 1 else "none", "from here, it doesn't"),
    ]
    joins = [
        (
            f"{'AB'[x.side]} [{sides[x.side].text_at(pair.chunks[x.side][x.chunk])}]",
            " ".join(_texts(predicted, *pair.span(x.link))),
            f"{x.cosine:.2f}",
            "joined" if cosines.joining([x]) else "left out",
        )
        for x in reasoning.joins
    ]
    proposals, reasons = [], []
    for x in reasoning.decisions:
        source = "token links" if x.proposal.by_tokens else "cosine"
        texts = _texts(predicted, *pair.span(x.proposal))
        proposals.append((*texts, source, f"{x.proposal.cosine:.2f}", x.outcome))
        label, chances = x.link.relation if x.link else NOALI, x.probabilities
        if rival := max(sorted(chances.keys() - {label}), key=chances.__getitem__, default=None):
            odds = f"{label} {chances[label]:.0%}, rival {rival} {chances[rival]:.0%}"
            parts = reasoning.classifier.contributions(x.features, label, rival)
            heading = f"{' '.join(_texts(predicted, *x.span))}  {odds}"
            reasons += [heading, *_for_and_against(parts), ""]
    return {
        "Token links (each weighs 0.9 x similarity + 0.1 x context)": _columns(
            tokens, "A", "B", "step", "similarity", "context", "evidence"
        ),
        "Thresholds (cosines of the chunks' mean vectors)": _columns(thresholds),
        "Proposed links": _columns(proposals, "A", "B", "proposed by", "cosine", "outcome"),
        "Leftover chunks beside a link": _columns(joins, "chunk", "link", "cosine", "outcome"),
        "Classifier (what each feature adds to the log-odds against the best rival)": reasons[:-1]
        or ["It was asked about no link."],
    }


def _for_and_against(parts: Mapping[str, float]) -> Iterator[str]:
    for word, sign, count in (("for", 1, _FEATURES_FOR), ("against", -1, _FEATURES_AGAINST)):
        largest = _largest({name: sign * value for name, value in parts.items()}, count)
        if named := [f"{name} {sign * size:+.2f}" for name, size in largest]:
            yield f"  {word:<8}{', '.join(named)}"


def _largest(values: Mapping[str, float], count: int) -> list[tuple[str, float]]:
    """The largest values, leaving out those that would round to zero."""
    return [(name, x) for name, x in Counter(values).most_common(count) if x >= 0.005]


def _columns(rows: Sequence[Sequence[str]], *titles: str) -> list[str]:
    lines = tabulate(rows, titles, "plain", disable_numparse=True, preserve_whitespace=True)
    return lines.split("\n") if rows else ["None."]


def _links(pair: Alignment, matches: Sequence[LinkMatch], lone: str) -> list[str]:
    def verdict(match: LinkMatch) -> str:
        other = ", ".join(match.differences())
        return lone if not match.partner else f"other {other}" if other else "same"

    verdicts = {match.link: verdict(match) for match in matches}
    rows = [
        (*(text or "-" for text in _texts(pair, x.a, x.b)), label_of(x), verdicts.get(x, ""))
        for x in pair.with_unaligned().links
    ]
    return _columns(rows)


def _sides(pair: Alignment) -> dict[str, Sentence]:
    return {"A": pair.a, "B": pair.b}


def _texts(pair: Alignment, a: tuple[int, ...], b: tuple[int, ...]) -> list[str]:
    return [f"[{side.text_at(at)}]" if at else "" for side, at in ((pair.a, a), (pair.b, b))]


def _bracketed(sentence: Sentence) -> str:
    """Tokens that no chunk holds stand outside the brackets."""
    tokens = list(sentence.tokens)
    for chunk in sentence.chunks or ():
        tokens[chunk.start] = f"[{f'{chunk.label} ' if chunk.label else ''}{tokens[chunk.start]}"
        tokens[chunk.end - 1] += "]"
    return " ".join(tokens)
