"""Evaluate: the official figures of one run, from the `.wa` file that it wrote."""

from ists.columns import TEXT, described
from ists.study.evaluation.figure_columns import (
    F1_COLUMNS,
    PEARSON,
    ROW_NAMES,
    SEED,
    TEST_PAIRS,
    VARIANT,
)
from ists.study.evaluation.metric import count_pairs, pearson, pool
from ists.study.formats.wa import read_wa
from tasks.cache import Facts, Stage, StageFolder
from tasks.prepare.alignment_tables import (
    GOLD_SIMILARITY,
    PAIR_ID,
    PREDICTED_SIMILARITY,
    SENTENCES,
    read_alignments,
)
from tasks.prepare.read_corpus import ReadCorpus
from tasks.prepare.sentence_scores import SentenceScores
from tasks.study.pair_counts import PAIR_COUNTS, as_row
from tasks.study.predict import Predict
from tasks.study.run_parameters import RunStage

SCORES = described(
    "One row, with the run's names and its official figures.",
    **ROW_NAMES,
    variant=VARIANT,
    seed=SEED,
    settings=(TEXT, "The other parameters that the run changed, as in `literal=paper-features`."),
    **F1_COLUMNS,
    pearson=PEARSON,
    pairs=TEST_PAIRS,
)
SIMILARITIES = described(
    "A row for each test pair that has a gold similarity. These give `pearson`.",
    pair_id=PAIR_ID,
    **SENTENCES,
    gold_similarity=GOLD_SIMILARITY,
    predicted_similarity=PREDICTED_SIMILARITY,
)


class Evaluate(RunStage):
    tables = {"scores": SCORES, "pair_counts": PAIR_COUNTS, "similarities": SIMILARITIES}

    def requires(self) -> dict[str, Stage]:
        test = {"domain": self.test_domain, "split": "test"}
        return {
            "predictions": self.clone(Predict),
            "gold": self.clone(ReadCorpus, **test),
            "sentence_scores": self.clone(SentenceScores, **test),
        }

    def build(self, out: StageFolder) -> Facts:
        inputs = self.input()
        gold = read_alignments(inputs["gold"])
        counts = count_pairs(gold, read_wa(inputs["predictions"].path / "predictions.wa"))
        predicted = {x["pair_id"]: x["similarity"] for x in inputs["predictions"].rows("pairs")}
        similarities = [
            row | {"predicted_similarity": predicted.get(row["pair_id"])}
            for row in inputs["sentence_scores"].rows("scores")
        ]
        correlation = pearson(
            (row["predicted_similarity"] for row in similarities),
            (row["gold_similarity"] for row in similarities),
        )
        figures = {**pool(counts).to_dict(), "pearson": correlation, "pairs": len(gold)}
        changed = self.changed_settings.items()  # the annotator's default, `auto`, never stays
        settings = " ".join(f"{name}={value}" for name, value in changed if name != "annotator")
        out.write("scores", [{**self.param_kwargs, "settings": settings, **figures}])
        out.write("pair_counts", map(as_row, counts))
        out.write("similarities", similarities)
        return figures
