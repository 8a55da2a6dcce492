"""From token links to an alignment, with a record of each decision on the way."""

from dataclasses import dataclass, field

from ists.alignment import Alignment, Link
from ists.systems.multichunk.chunk_aligner import (
    ChunkedPair,
    Join,
    Proposal,
    Span,
    Thresholds,
    passing,
    within,
)
from ists.systems.multichunk.classifier import Classifier
from ists.systems.multichunk.features import Features, link_features
from ists.systems.multichunk.link_rules import link_score, link_tags, sentence_similarity


@dataclass(frozen=True)
class Decision:
    """What became of a proposal. The classifier isn't asked about one below the threshold."""

    proposal: Proposal
    span: Span  # with the chunks that joined it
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
    decisions: list[Decision]
    joins: list[Join]  # every leftover chunk beside a link, whether or not it joined

    @property
    def alignment(self) -> Alignment:
        pair, links = self.pair.pair, tuple(x.link for x in self.decisions if x.link)
        similarity = sentence_similarity(*self.pair.words, links)
        return Alignment(pair.id, pair.a, pair.b, links, similarity)


def reason_about(pair: ChunkedPair, thresholds: Thresholds, classifier: Classifier) -> Reasoning:
    proposals = pair.propose()
    asked = {p: link_features(pair, *pair.span(p)) for p in passing(proposals, thresholds)}
    accepted = [p for p, features in asked.items() if classifier.accepts(features)]
    joins = pair.joins(accepted)

    def decide(proposal: Proposal) -> Decision:
        a, b = span = pair.span(proposal, within(joins, thresholds))
        if proposal not in asked:
            return Decision(proposal, span)
        features = asked[proposal] if span == pair.span(proposal) else link_features(pair, a, b)
        link = None
        if proposal in accepted:
            relation, confidence = classifier.relation(features)
            words = pair.words_at(0, a), pair.words_at(1, b)
            score = link_score(relation, pair.similar.of_chunks(*words))
            link = Link(a, b, relation, score, link_tags(*words), round(confidence, 4))
        return Decision(proposal, span, features, classifier.probabilities(features), link)

    return Reasoning(pair, thresholds, classifier, list(map(decide, proposals)), joins)
