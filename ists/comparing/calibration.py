"""Fit `verdict.WEIGHTS`: `python -m ists.comparing.calibration MODEL`.

They serve the models that give no judgement, and are fitted on STS 2012 to 2014 and the training
parts of DEMETR and PAWS. The present ones were fitted for a network of graph version 1.
"""

import sys
from collections.abc import Iterator

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from ists.comparing.analysis import Analysis
from ists.comparing.coverage import stated
from ists.comparing.model import Model
from ists.comparing.verdict import evidence
from ists.evaluation.judged_sets import SOUND, JudgedPair, judged_pairs
from ists.fetch.corpora import SEMEVAL, CorpusSource
from ists.formats.sts import read_sts
from ists.systems.loading import load_aligner

Judged = tuple[str, str, bool]  # two texts, and whether they mean the same

_SAME_FROM = 4.5  # on the STS scale, nearer to "completely equivalent" than to "mostly"


def fit(model: Model, corpora: dict[str, list[Judged]]) -> tuple[list[float], dict[str, str]]:
    """The weights, with each corpus counting alike, and how well they fit each."""
    tables = {}
    for name, pairs in corpora.items():
        analyses = zip(model.analyse_many((a, b) for a, b, _ in pairs), pairs, strict=True)
        tables[name] = np.array(
            [
                (*evidence(found, stated(found), stated(found, first=False)), same)
                for found, (_, _, same) in analyses
                if isinstance(found, Analysis)
            ]
        )
    rows = np.concatenate(list(tables.values()))
    shares = np.concatenate([np.full(len(own), len(rows) / len(own)) for own in tables.values()])
    regression = LogisticRegression(fit_intercept=False, max_iter=1000)
    regression.fit(rows[:, :-1], rows[:, -1], sample_weight=shares)
    figures = {}
    for name, own in tables.items():
        same, said = own[:, -1], regression.predict_proba(own[:, :-1])[:, 1]
        figures[name] = (
            f"{len(own)} pairs, {same.mean():.2f} the same, mean probability {said.mean():.2f}, "
            f"area under the curve {roc_auc_score(same, said):.2f}"
        )
    return [round(float(weight), 2) for weight in regression.coef_[0]], figures


def _judged(pairs: list[JudgedPair], corpus: str, same: str) -> list[Judged]:
    own = [x for x in pairs if x.corpus == corpus and x.label != "misspelt"]
    return [(x.a, x.b, x.label == same) for x in own]


def _sts(corpus: CorpusSource) -> Iterator[Judged]:
    for name in corpus.sts_files():
        scored = [] if "/2015/" in name else read_sts(corpus.path(name))
        yield from ((x.a, x.b, x.score >= _SAME_FROM) for x in scored if x.score is not None)


if __name__ == "__main__":
    fitting = judged_pairs("fit")
    demetr = _judged(fitting, "demetr", SOUND)
    # About as many damaged translations as sound ones. A part is plenty for six weights.
    judged = {
        "DEMETR": [x for x in demetr if x[2]] + [x for x in demetr if not x[2]][::7],
        "STS": list(_sts(CorpusSource(SEMEVAL)))[::5],
        "PAWS": _judged(fitting, "paws", "paraphrase")[::5],
    }
    weights, fits = fit(Model(load_aligner(sys.argv[1])), judged)
    print(f"WEIGHTS = {tuple(weights)}", *(f"{k}: {v}" for k, v in fits.items()), sep="\n")
