"""How well chunks match gold chunks, and the causes of the rule chunker's wrong boundaries."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

from ists.alignment import Alignment, Sentence
from ists.study.chunking.rule_chunker import chunk_by_rules, phrase_types
from ists.text.word_classes import words_of


@dataclass(frozen=True)
class ChunkScores:
    precision: Annotated[float, "The share of the chunker's chunks that are right."]
    recall: Annotated[float, "The share of the gold chunks that it found."]
    f1: Annotated[float, "The harmonic mean of the two."]
    pairs: Annotated[int, "The number of sentence pairs."]
    pairs_both_right: Annotated[int, "The pairs in which every chunk of both sentences is right."]


def score_chunks(gold: Sequence[Alignment], system: Sequence[Alignment]) -> ChunkScores:
    """A chunk is right when both its ends are. The lists hold the same pairs in the same order."""
    right = predicted = wanted = both_right = 0
    for reference, pair in zip(gold, system, strict=True):
        sides = [(_spans(reference.a), _spans(pair.a)), (_spans(reference.b), _spans(pair.b))]
        right += sum(len(theirs & ours) for theirs, ours in sides)
        predicted += sum(len(ours) for _, ours in sides)
        wanted += sum(len(theirs) for theirs, _ in sides)
        both_right += all(theirs == ours for theirs, ours in sides)
    f1 = 2 * right / max(1, predicted + wanted)
    return ChunkScores(right / max(1, predicted), right / max(1, wanted), f1, len(gold), both_right)


def _spans(sentence: Sentence) -> set[tuple[int, int]]:
    return {(chunk.start, chunk.end) for chunk in sentence.chunks or ()}


@dataclass(frozen=True)
class ChunkError:
    cause: Annotated[str, "The kind of error, judged by the phrases beside the boundary."]
    boundaries: Annotated[int, "The number of missing or needless boundaries with this cause."]
    pairs: Annotated[int, "The number of sentence pairs that have one."]
    example: Annotated[str, "The tokens around the first, with a bar at the boundary."]


def rule_chunker_errors(gold: Sequence[Alignment]) -> list[ChunkError]:
    """The commonest cause first. The pairs are annotated, and have gold chunks."""
    by_cause = defaultdict(list)
    for pair in gold:
        for cause, example in (*_wrong_boundaries(pair.a), *_wrong_boundaries(pair.b)):
            by_cause[cause].append((pair.id, example))
    errors = (
        ChunkError(cause, len(cases), len({pair_id for pair_id, _ in cases}), cases[0][1])
        for cause, cases in by_cause.items()
    )
    return sorted(errors, key=lambda error: (-error.boundaries, error.cause))


def _wrong_boundaries(sentence: Sentence) -> Iterator[tuple[str, str]]:
    phrases, tokens = phrase_types(words_of(sentence)), sentence.tokens
    wanted = {chunk.start for chunk in sentence.chunks or ()}
    ours = {chunk.start for chunk in chunk_by_rules(sentence)}
    for i in sorted((wanted ^ ours) - {0}):
        example = " ".join((*tokens[max(0, i - 3) : i], "|", *tokens[i : i + 3]))
        yield _cause(phrases[max(0, i - 2) : i + 1], is_extra=i in ours), example


def _cause(phrases: Sequence[str], is_extra: bool) -> str:
    """The last two of `phrases` are those beside the boundary."""
    sides = tuple(phrases[-2:])
    if "O" in sides:
        return "punctuation or a conjunction"
    if "ADJP" in sides:
        return "an adjective"
    if sides in (("VP", "PP"), ("VP", "ADVP")) or tuple(phrases[-3:-1]) == ("VP", "PP"):
        return "a phrasal verb"
    if sides == ("NP", "NP") and not is_extra:
        return "nouns run together"
    if sides in (("NP", "NP"), ("NP", "VP"), ("NP", "PP")) and is_extra:
        return "a noun phrase is cut"
    return "a verb is cut from its object" if sides == ("VP", "NP") and is_extra else "other"
