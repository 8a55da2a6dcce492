"""The verdict and the probability of the same meaning, for a system that gives neither."""

from itertools import pairwise
from math import exp, log1p

from ists.alignment import MAX_SCORE
from ists.comparing.analysis import Analysis
from ists.comparing.coverage import Stated, is_summary

# A logistic regression on `evidence`, as `ists.comparing.calibration` fits it.
WEIGHTS = (-5.31, 4.91, 1.9, -0.43, -0.06, -3.06)
# Below this similarity two texts are not about one thing, and so can't be in conflict.
_RELATED = 1.5
# A text says more if it states this much of the other, and the other does not do as much for it.
_CONTAINED = 0.85
# So many content words in a row are more than a turn of phrase, however alike the rest.
_PHRASE = 2


def verdict_of(analysis: Analysis, a: Stated, b: Stated) -> tuple[str, float]:
    """The aligner's own, or else what the links, differences and coverage come to."""
    if analysis.judgement:
        return analysis.judgement.verdict, analysis.judgement.same_probability
    if analysis.a.reading.words == analysis.b.reading.words and not analysis.differences:
        return "same", 1.0
    odds = sum([w * x for w, x in zip(WEIGHTS, evidence(analysis, a, b), strict=True)])
    probability = 1 / (1 + exp(-odds))
    longer, shorter = (a, b) if a.gap > b.gap else (b, a)
    adds = longer.gap > shorter.gap and longer.share < shorter.share >= _CONTAINED
    if analysis.differences:
        related = analysis.similarity >= _RELATED or is_summary(analysis)
        verdict = "conflict" if related else "different"
    elif probability >= 0.5 and not (adds and longer.gap >= shorter.gap + _PHRASE):
        return "same", probability
    elif adds:
        verdict = "first_says_more" if longer is a else "second_says_more"
    else:
        verdict = "different"
    return verdict, min(probability, 0.49)


def evidence(analysis: Analysis, a: Stated, b: Stated) -> tuple[float, ...]:
    """A constant, the similarity, what is stated and left out, any difference, and reordering."""
    places = sorted([(link.a[0], link.b[0]) for link in analysis.links])
    # Counted from both sides, so that swapping the texts changes nothing.
    turns = sum([x[1] > y[1] for x, y in pairwise(places)])
    turns += sum([x[0] > y[0] for x, y in pairwise(sorted(places, key=lambda place: place[1]))])
    return (
        1.0,
        analysis.similarity / MAX_SCORE,
        min(a.share, b.share),
        log1p(max(a.gap, b.gap)),
        float(bool(analysis.differences)),
        turns / (2 * len(places) or 1),
    )
