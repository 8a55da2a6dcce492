"""The multi-chunk aligner's five modules in a row, a record of each decision, and its folder."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ists.alignment import MAX_SCORE, Alignment, Link, Pair, Word, guideline_score
from ists.study.lexicon import load_lexicon
from ists.systems.model_file import read_model_file
from ists.systems.multichunk.chunk_aligner import ChunkedPair, Join, LinkSpan, Proposal, Thresholds
from ists.systems.multichunk.classifier import Classifier, load_classifier
from ists.systems.multichunk.features import Features, link_features
from ists.systems.multichunk.token_aligner import align_tokens
from ists.systems.multichunk.word_similarity import word_similarity
from ists.systems.preparation import Preparation, load_preparation
from ists.text.word_classes import is_content, is_punctuation, lower_form, words_of
from ists.text.word_lists import word_set

_CLASSIFIER = "classifier.json"
# Words by which a writer declines to state something as fact.
_HEDGES = word_set(
    "alleged allegedly apparent apparently believed feared may might perhaps possible possibly "
    "presumed probably purported purportedly reported reportedly rumored rumoured supposed "
    "supposedly suspected unconfirmed"
)
# Words that pass judgement on what a neutral word only names.
_LOADED = word_set(
    "brutal cronies dictator dictatorship heroic junta martyr martyrs notorious propaganda regime "
    "so-called thug thugs tyrant"
)


def link_score(relation: str, similarity: float) -> float:
    """Equation 1's similarity on the task's scale, under the guideline's rules."""
    return guideline_score(relation, MAX_SCORE * similarity)


def link_tags(a: Sequence[Word], b: Sequence[Word]) -> tuple[str, ...]:
    """FACT when only one side hedges, POL when only one side's wording is loaded."""
    lists = {"FACT": _HEDGES, "POL": _LOADED}
    return tuple(tag for tag, cues in lists.items() if _has(a, cues) != _has(b, cues))


def sentence_similarity(a: Sequence[Word], b: Sequence[Word], links: Sequence[Link]) -> float:
    """The mean score of the content words' links. Unaligned words and opposites count 0."""
    kept = [link for link in links if link.relation != "OPPO"]
    scores = []
    for words, score_at in (
        (a, {i: link.score for link in kept for i in link.a}),
        (b, {j: link.score for link in kept for j in link.b}),
    ):
        counted = [i for i, word in enumerate(words) if is_content(word)]
        counted = counted or [i for i, word in enumerate(words) if not is_punctuation(word)]
        scores += [score_at.get(i, 0.0) for i in counted]
    if not scores:  # punctuation alone
        return MAX_SCORE * ([word.text for word in a] == [word.text for word in b])
    return sum(scores) / len(scores)


def _has(words: Sequence[Word], cues: frozenset[str]) -> bool:
    """`May` the month is no hedge."""
    return any(lower_form(word) in cues and word.entity != "DATE" for word in words)


@dataclass(frozen=True)
class ProposalFate:
    """What became of a proposal. The classifier isn't asked about one below the threshold."""

    proposal: Proposal
    span: LinkSpan  # with the chunks that joined it
    features: Features = field(default_factory=dict)
    probabilities: dict[str, float] = field(default_factory=dict)
    link: Link | None = None

    @property
    def outcome(self) -> str:
        if self.link:
            return "linked"
        return "turned down" if self.probabilities else "below the threshold"


@dataclass(frozen=True)
class Reasoning:
    pair: ChunkedPair
    thresholds: Thresholds
    classifier: Classifier
    decisions: list[ProposalFate]
    joins: list[Join]  # every leftover chunk beside a link, whether or not it joined

    @property
    def alignment(self) -> Alignment:
        pair, links = self.pair.pair, tuple(x.link for x in self.decisions if x.link)
        similarity = sentence_similarity(*self.pair.words, links)
        return Alignment(pair.id, pair.a, pair.b, links, similarity)


def save_model(
    folder: Path, classifier: Classifier, thresholds: Thresholds, preparation: Preparation
) -> None:
    folder.mkdir()
    classifier.save(folder / _CLASSIFIER)
    preparation.finish_model(folder, "multichunk", thresholds=asdict(thresholds))


class MultichunkAligner:
    def __init__(self, folder: Path) -> None:
        file = read_model_file(folder)
        self.name, self._preparation = file.name, load_preparation(folder, file)
        self.thresholds = Thresholds(**file.settings["thresholds"])
        self.classifier = load_classifier(folder / _CLASSIFIER)
        self._similar = word_similarity(load_lexicon(self._preparation.lexicon))

    def align(self, pairs: Iterable[Pair]) -> Iterator[Alignment]:
        for batch in self._preparation.batches(pairs):
            yield from (self.reason(pair).alignment for pair in batch)

    def reason(self, prepared: Pair) -> Reasoning:
        """Each decision that is made for a pair, which must be annotated and chunked."""
        tokens = align_tokens(words_of(prepared.a), words_of(prepared.b), self._similar)
        pair = ChunkedPair(prepared, tokens, self._similar)
        proposals = pair.propose()
        asked = {p: link_features(pair, *pair.span(p)) for p in self.thresholds.passing(proposals)}
        accepted = [p for p, features in asked.items() if self.classifier.accepts(features)]
        joins = pair.joins(accepted)

        def decide(proposal: Proposal) -> ProposalFate:
            a, b = span = pair.span(proposal, self.thresholds.joining(joins))
            if proposal not in asked:
                return ProposalFate(proposal, span)
            features = asked[proposal] if span == pair.span(proposal) else link_features(pair, a, b)
            link = None
            if proposal in accepted:
                relation, confidence = self.classifier.relation(features)
                words = pair.words_at(0, a), pair.words_at(1, b)
                score = link_score(relation, pair.similar.of_chunks(*words))
                link = Link(a, b, relation, score, link_tags(*words), round(confidence, 4))
            probabilities = self.classifier.probabilities(features)
            return ProposalFate(proposal, span, features, probabilities, link)

        decisions = list(map(decide, proposals))
        return Reasoning(pair, self.thresholds, self.classifier, decisions, joins)
