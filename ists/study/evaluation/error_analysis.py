"""What a system got wrong, counted in links, and how much of a test set training has shown."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import Annotated

from ists.alignment import NOALI, RELATIONS, Alignment, Link, Sentence
from ists.study.corpus import sentence_keys
from ists.study.evaluation.metric import PUNCTUATION, PairCounts, TokenPairs, pool, token_pairs
from ists.text.word_lists import data_lines


@dataclass(frozen=True, slots=True)
class LinkMatch:
    """A link, and the link of the other alignment that shares most token pairs with it."""

    link: Link
    partner: Link | None
    same_tokens: bool

    def differences(self) -> list[str]:
        """Those of `tokens`, `type` and `score` in which the partner differs, if there is one."""
        link, other = self.link, self.partner or self.link
        same_type = (link.relation, set(link.tags)) == (other.relation, set(other.tags))
        same = {"tokens": self.same_tokens, "type": same_type, "score": link.score == other.score}
        return [name for name, is_same in same.items() if not is_same]


@dataclass(frozen=True, slots=True)
class LinkErrors:
    gold: Annotated[int, "The number of gold links."]
    predicted: Annotated[int, "The number of predicted links."]
    missed: Annotated[int, "Gold links that share no token pair with a predicted one."]
    spurious: Annotated[int, "Predicted links that share no token pair with a gold one."]
    other_tokens: Annotated[int, "Gold links that were found with too many or too few tokens."]
    other_type: Annotated[int, "Gold links that were found with another type."]


@dataclass(frozen=True, slots=True)
class ScoreErrors:
    relation: Annotated[str, "The gold type."]
    links: Annotated[int, "The gold links of that type that were found."]
    too_low: Annotated[int, "Those that were scored too low by half a point or more."]
    too_high: Annotated[int, "Those that were scored too high by half a point or more."]
    mean_error: Annotated[float, "The mean of the predicted score less the gold score."]
    mean_absolute_error: Annotated[float, "The mean size of that difference."]


@dataclass(frozen=True, slots=True)
class ErrorKinds:
    """What can be counted of Li and Srikumar's section 6.1, in gold links."""

    equi_as_spe: Annotated[int, "`EQUI` links that were predicted as `SPE1` or `SPE2`."]
    preposition_only: Annotated[int, "Missed or mistyped links that differ only in prepositions."]
    no_common_word: Annotated[int, "Missed or mistyped links that share no word but prepositions."]
    too_low: Annotated[int, "Links that were found, and scored too low."]
    equi_too_low: Annotated[int, "Those of them that are `EQUI`."]


@dataclass(frozen=True, slots=True)
class BadPair:
    gold: Alignment
    predicted: Alignment
    type_score_f1: float


@dataclass(frozen=True, slots=True)
class ErrorAnalysis:
    """`confusion` counts (gold, predicted) relations; a missed or spurious link's is NOALI."""

    confusion: dict[tuple[str, str], int]
    links: LinkErrors
    scores: tuple[ScoreErrors, ...]
    worst: tuple[BadPair, ...]
    kinds: ErrorKinds

    @property
    def relations(self) -> list[str]:
        """The task's relations, any others that occur, then NOALI."""
        seen = {relation for both in self.confusion for relation in both}
        return [*RELATIONS, *sorted(seen - {*RELATIONS, NOALI}), NOALI]


def match_links(gold: Alignment, predicted: Alignment) -> tuple[list[LinkMatch], list[LinkMatch]]:
    """A match for each gold link, and for each predicted one, that the official metric counts."""
    wanted, proposed = token_pairs(gold, gold), token_pairs(predicted, gold)
    return _matches(wanted, proposed), _matches(proposed, wanted)


def analyse_errors(
    gold: Sequence[Alignment],
    predicted: Sequence[Alignment],
    counts: Sequence[PairCounts],
    worst: int = 10,
) -> ErrorAnalysis:
    """Pairs are matched by id; one that the system left out counts as having no links."""
    by_id = {alignment.id: alignment for alignment in predicted}
    pairs = {g.id: (g, by_id.get(g.id) or Alignment(g.id, g.a, g.b, ())) for g in gold}
    matched = [match_links(*pair) for pair in pairs.values()]
    of_gold = [match for matches, _ in matched for match in matches]
    of_system = [match for _, matches in matched for match in matches]
    partnered = [(m.link, m.partner) for m in of_gold if m.partner]
    spurious = [m.link for m in of_system if not m.partner]

    confusion = Counter(
        (m.link.relation, m.partner.relation if m.partner else NOALI) for m in of_gold
    )
    confusion.update((NOALI, link.relation) for link in spurious)
    links = LinkErrors(
        gold=len(of_gold),
        predicted=len(of_system),
        missed=len(of_gold) - len(partnered),
        spurious=len(spurious),
        other_tokens=sum(1 for m in of_gold if m.partner and not m.same_tokens),
        other_type=sum(ours.relation != theirs.relation for ours, theirs in partnered),
    )
    bad = tuple(BadPair(*pairs[pair_id], f1) for pair_id, f1 in _lowest(counts, worst))
    scores = _score_errors(partnered)
    wrong = [
        (_words(pair.a, m.link.a), _words(pair.b, m.link.b))
        for (pair, _), (matches, _) in zip(pairs.values(), matched, strict=True)
        for m in matches
        if not m.partner or m.partner.relation != m.link.relation
    ]
    prepositions = _prepositions()
    kinds = ErrorKinds(
        equi_as_spe=confusion["EQUI", "SPE1"] + confusion["EQUI", "SPE2"],
        preposition_only=sum(a != b and a ^ b <= prepositions for a, b in wrong),
        no_common_word=sum(a & b <= prepositions and not a ^ b <= prepositions for a, b in wrong),
        too_low=sum(errors.too_low for errors in scores),
        equi_too_low=sum(errors.too_low for errors in scores if errors.relation == "EQUI"),
    )
    return ErrorAnalysis(dict(confusion), links, scores, bad, kinds)


@cache
def _prepositions() -> frozenset[str]:
    classes = (line.partition(":") for line in data_lines("word_classes.txt"))
    return frozenset(
        w for name, _, words in classes if name == "preposition" for w in words.split()
    )


def _words(sentence: Sentence, positions: Sequence[int]) -> set[str]:
    """The words at the positions, in lower case and without articles and punctuation."""
    return {sentence.tokens[i].lower() for i in positions} - {"a", "an", "the", *PUNCTUATION}


def _matches(links: TokenPairs, other: TokenPairs) -> list[LinkMatch]:
    shared: dict[Link, list[Link | None]] = defaultdict(list)
    for token_pair, link in links.items():
        shared[link].append(other.get(token_pair))
    sizes, matches = Counter[Link | None](other.values()), []
    for link, partners in shared.items():
        partner = max(filter(None, partners), key=partners.count, default=None)
        same_tokens = partners.count(partner) == len(partners) == sizes[partner]
        matches.append(LinkMatch(link, partner, same_tokens))
    return matches


def _score_errors(partnered: Sequence[tuple[Link, Link]]) -> tuple[ScoreErrors, ...]:
    errors: dict[str, list[float]] = {relation: [] for relation in RELATIONS}
    for gold, predicted in partnered:
        errors.setdefault(gold.relation, []).append(predicted.score - gold.score)
    # Half a point, so that an unrounded score counts as the whole one that it is nearest to.
    return tuple(
        ScoreErrors(
            relation,
            len(gaps),
            too_low=sum(gap <= -0.5 for gap in gaps),
            too_high=sum(gap >= 0.5 for gap in gaps),
            mean_error=fmean(gaps),
            mean_absolute_error=fmean(map(abs, gaps)),
        )
        for relation, gaps in errors.items()
        if gaps
    )


def _lowest(counts: Sequence[PairCounts], how_many: int) -> list[tuple[str, float]]:
    """The imperfect pairs of lowest Type+Score F1. Of equals, those with more at stake lead."""
    imperfect = [
        (pool([pair]).type_score_f1, -pair.gold[0] - pair.system[0], place, pair.id)
        for place, pair in enumerate(counts)
        if any(total - matched > 1e-9 for total, *_, matched in (pair.gold, pair.system))
    ]
    return [(pair_id, f1) for f1, _, _, pair_id in sorted(imperfect)[:how_many]]


@dataclass(frozen=True, slots=True)
class SplitOverlap:
    test_pairs: int
    sharing_a_sentence: int
    also_training_pairs: int


def split_overlap(train: Sequence[Alignment], test: Sequence[Alignment]) -> SplitOverlap:
    """Sentences count as the same if they differ only in case, spaces and punctuation."""
    seen_pairs = set(map(sentence_keys, train))
    seen = {sentence for pair in seen_pairs for sentence in pair}
    tested = list(map(sentence_keys, test))
    return SplitOverlap(
        len(tested),
        sharing_a_sentence=sum(bool(pair & seen) for pair in tested),
        also_training_pairs=sum(pair in seen_pairs for pair in tested),
    )
