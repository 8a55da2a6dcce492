"""ChooseThresholds: the multi-chunk aligner's cosine thresholds, from training data alone."""

from dataclasses import asdict, astuple
from typing import Any

from ists.columns import FLAG, REAL, TEXT, described
from ists.systems.multichunk.chunk_aligner import PAPER_THRESHOLDS
from ists.systems.multichunk.thresholds import (
    HeldOut,
    ali_errors,
    best_thresholds,
    search_thresholds,
)
from tasks.cache import Count, Facts, StageFolder
from tasks.multichunk.propose_links import OnTokenLinks, ProposeLinks, read_examples
from tasks.prepare.alignment_tables import DOMAIN, LINK_TEXTS, PAIR_ID, link_texts

THRESHOLDS = described(
    "A row for each setting of the three thresholds, which are cosines of chunks' mean vectors.",
    pair=(REAL, "Two leftover chunks need this cosine to be proposed as a link."),
    low=(REAL, "A leftover chunk joins the link beside it from this cosine with its other side."),
    high=(REAL, "From this cosine on, it doesn't join."),
    ali_f1=(REAL, "Ali F1 on held-out training pairs, over four folds."),
    chosen=(FLAG, "Whether this is the setting that the tuned model uses."),
    paper=(FLAG, "Whether this is the paper's setting."),
)
ERRORS = described(
    "A row for each link that is wrong in cross-validation under the chosen setting.",
    domain=DOMAIN,
    pair_id=PAIR_ID,
    cause=(TEXT, "What went wrong. The row is the gold link, unless the cause is `spurious`."),
    **LINK_TEXTS,
)


class ChooseThresholds(OnTokenLinks):
    """The seed draws the folds."""

    seed = Count(default=0, minimum=0)
    tables = {"thresholds": THRESHOLDS, "errors": ERRORS}

    def requires(self) -> dict[str, Any]:
        return super().requires() | {"examples": self.clone(ProposeLinks)}

    def build(self, out: StageFolder) -> Facts:
        (gold, pairs), examples = self.pairs(), read_examples(self.input()["examples"])
        held_out = HeldOut(
            list(pairs.values()), list(gold.values()), [examples[key] for key in gold], self.seed
        )
        scores = search_thresholds(held_out)
        best = best_thresholds(scores)
        rows = ((*astuple(t), f1, t == best, t == PAPER_THRESHOLDS) for t, f1 in scores.items())
        out.write("thresholds", rows)
        errors = (
            (*key, cause, *link_texts(pair, link.a, link.b))
            for n, (key, pair) in enumerate(gold.items())
            for cause, link in ali_errors(pairs[key], pair, held_out.spans(n, best))
        )
        out.write("errors", errors)
        return {
            "tuned": {**asdict(best), "ali_f1": scores[best]},
            "paper": {**asdict(PAPER_THRESHOLDS), "ali_f1": scores[PAPER_THRESHOLDS]},
        }
