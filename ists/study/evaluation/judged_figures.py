"""How well a system agrees with people's judgements of meaning, with bootstrap intervals."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ists.study.evaluation.bootstrap import SEED
from ists.study.evaluation.judged_sets import KEPT, UNDAMAGED, JudgedPair
from ists.text.edits import edits_between

RESAMPLES = 2000
# The kinds of damage that a difference should be found for.
FOUND = ("name", "tense", "number", "negation", "antonym")
MEASURED = (UNDAMAGED, *FOUND, "addition")
SCORED, ASKED = "sts", "nq301"

_STANCE_OF = {"same": "entailment", "first_says_more": "entailment", "conflict": "contradiction"}

Array = NDArray[np.float64]
Statistic = Callable[[Array], float]


@dataclass(frozen=True, slots=True)
class Prediction:
    """What a system says of a pair."""

    similarity: Annotated[float, "From 0 to 5."]
    same_probability: Annotated[float, "The probability that the two texts mean the same."]
    verdict: Annotated[str, "`same`, `conflict`, `different`, or which text says more."]
    differs: Annotated[bool, "Whether it reports a difference."]
    placed: Annotated[bool | None, "In DEMETR, whether one lies on the damaged words."] = None


@dataclass(frozen=True, slots=True)
class Figure:
    section: Annotated[str, "The set that it was measured on."]
    measure: Annotated[str, "What it measures."]
    pairs: Annotated[int, "The number of pairs or answers behind it."]
    value: Annotated[float, "The figure."]
    low: Annotated[float, "The lower end of its 95% bootstrap interval."]
    high: Annotated[float, "The upper end of that interval."]


def damaged_spans(pair: JudgedPair) -> list[tuple[int, int]]:
    """Where in `b` a translation was damaged; for words taken out, the words on either side."""
    old, words = pair.undamaged.split(), list(re.finditer(r"\S+", pair.b))
    edits = edits_between(old, [word[0] for word in words])
    spans = [words[b.start : b.stop] or words[max(b.start - 1, 0) : b.start + 1] for _, b in edits]
    return [(span[0].start(), span[-1].end()) for span in spans if span]


def figures(pairs: Sequence[JudgedPair], predictions: Sequence[Prediction]) -> Iterator[Figure]:
    """A pair of the corpus `sts` has its domain as its id, and its score as its label."""
    sets: dict[str, list[tuple[JudgedPair, Prediction]]] = defaultdict(list)
    for pair, prediction in zip(pairs, predictions, strict=True):
        name = {"demetr": pair.label, SCORED: f"{SCORED}/{pair.id}"}.get(pair.corpus, pair.corpus)
        sets[name].append((pair, prediction))

    def area(section: str, measure: str, corpus: str, label: str) -> Iterator[Figure]:
        rows = [[pair.label == label, x.same_probability] for pair, x in sets[corpus]]
        yield from figure(section, measure, rows, roc_area, [pair.id for pair, _ in sets[corpus]])

    for section, corpus in (("SummEdits", "summedits"), ("arXivEdits", "arxivedits")):
        yield from area(section, "area under the ROC curve", corpus, KEPT)
        changes = [x.verdict != "same" for pair, x in sets[corpus] if pair.label != KEPT]
        rewordings = [x.verdict == "same" for pair, x in sets[corpus] if pair.label == KEPT]
        yield from rate(section, "changes: not same", changes)
        yield from rate(section, "rewordings: same", rewordings)
    yield from rate("BUMP", "one error: not same", [x.verdict != "same" for _, x in sets["bump"]])
    yield from area("NQ301, as pairs", "area under the ROC curve", ASKED, "correct")
    for name in sorted(name for name in sets if name.startswith(f"{SCORED}/")):
        rows = [[float(pair.label), x.similarity] for pair, x in sets[name]]
        yield from figure("Similarity", f"Pearson, {name.partition('/')[2]}", rows, correlation)

    for kind in FOUND:
        differ = [x.differs for _, x in sets[kind]]
        yield from rate("DEMETR", f"{kind}: a difference is found", differ)
    placed = [x.placed for kind in FOUND for _, x in sets[kind] if x.differs]
    yield from rate("DEMETR", "found, and on the damaged words", placed)
    added, undamaged = ([x for _, x in sets[name]] for name in ("addition", UNDAMAGED))
    yield from rate("DEMETR", "addition: not same", [x.verdict != "same" for x in added])
    yield from rate(
        "DEMETR", "sound: any difference (lower is better)", [x.differs for x in undamaged]
    )
    yield from rate("DEMETR", "sound: same", [x.verdict == "same" for x in undamaged])

    paws, families = sets["paws"], [pair.id for pair, _ in sets["paws"]]
    for name in ("same_probability", "similarity"):
        rows = [[pair.label == "paraphrase", getattr(x, name)] for pair, x in paws]
        yield from figure("PAWS", f"area under the ROC curve, {name}", rows, roc_area, families)
    rows = [[pair.label == "paraphrase", x.same_probability] for pair, x in paws]
    yield from figure(
        "PAWS", "calibration error (lower is better)", rows, _miscalibration, families
    )

    right = [_STANCE_OF.get(x.verdict, "neutral") == pair.label for pair, x in sets["entailment"]]
    yield from rate("Entailment", "the verdict gives the right class", right)


def figure(
    section: str,
    measure: str,
    rows: Sequence[Sequence[Any]],
    statistic: Statistic,
    families: Sequence[str] = (),
) -> Iterator[Figure]:
    """The statistic of the rows, if it has a value. Rows of one family are resampled together."""
    table = np.array(rows, float)
    with np.errstate(invalid="ignore", divide="ignore"):
        if len(table) < 2 or np.isnan(value := statistic(table)):
            return
        family = np.unique(families or np.arange(len(table)), return_inverse=True)[1]
        rng, count = np.random.default_rng(SEED), family.max() + 1
        draws = rng.multinomial(count, np.full(count, 1 / count), RESAMPLES)
        samples = [statistic(table.repeat(times[family], axis=0)) for times in draws]
    low, high = np.nanquantile(samples, (0.025, 0.975))
    yield Figure(section, measure, len(table), *(round(float(x), 6) for x in (value, low, high)))


def rate(section: str, measure: str, hits: Iterable[bool | None]) -> Iterator[Figure]:
    """The share that is true, of those that are known."""
    return figure(section, measure, [[x] for x in hits if x is not None], np.mean)


def roc_area(table: Array) -> float:
    """The chance that a true row's score, its second column, is above a false row's."""
    true, false = table[table[:, 0] > 0, 1], np.sort(table[table[:, 0] == 0, 1])
    below = false.searchsorted(true, "left") + false.searchsorted(true, "right")
    return float(below.sum() / np.float64(2 * len(true) * len(false)))


def correlation(table: Array) -> float:
    return float(np.atleast_2d(np.corrcoef(table.T))[0, 1])


def _miscalibration(table: Array) -> float:
    """The mean gap, over ten bands of probability, between what was said and what came true."""
    bands = np.clip(table[:, 1] * 10, 0, 9).astype(int)
    return float(np.abs(np.bincount(bands, table[:, 0] - table[:, 1])).sum() / len(table))
