"""What each of the report's tidy tables holds. `results` fills them."""

import pyarrow as pa

from ists.columns import REAL, TEXT, Column, columns_of, described
from ists.study.evaluation.error_analysis import ErrorKinds, LinkErrors, ScoreErrors
from ists.study.evaluation.figure_columns import (
    CONTROL,
    F1_COLUMNS,
    LAMBDA_TRIAL,
    PEARSON,
    ROW_NAMES,
    SEED,
    TEST_PAIRS,
    VARIANT,
)
from ists.study.evaluation.metric import METRICS


def _table(about: str, /, **columns: Column) -> pa.Schema:
    note = TEXT, "A caveat that holds for every figure, as on the sample corpus, or empty."
    return described(about, **columns, note=note)


def _count(meaning: str) -> Column:
    return pa.int64(), meaning


def _interval(figure: str) -> dict[str, Column]:
    return {
        f"{figure}_{end}": (REAL, f"The {word} end of the 95% bootstrap interval of `{figure}`.")
        for end, word in (("low", "lower"), ("high", "upper"))
    }


_SEED = _count(SEED[1])
_RUN = {**ROW_NAMES, "variant": VARIANT, "seed": _SEED}
_FIGURES = {
    **F1_COLUMNS,
    "predictions": (TEXT, "The run's `.wa` file, relative to the report's folder."),
    **{name: column for metric in METRICS for name, column in _interval(metric).items()},
    **{
        f"published_{metric}": (REAL, f"The `{metric}` that the first paper gives, or null.")
        for metric in METRICS
    },
    "pearson": PEARSON,
    **_interval("pearson"),
    "pairs": _count(TEST_PAIRS[1]),
    "signature": (TEXT, "The run's names and settings, ending in its cache key."),
}
_SEEDS = _count("The number of seeds.")
_GOLD_PAIRS = _count("The number of gold pairs that the model trained on.")
_ARM = {
    "test_domain": (TEXT, "The domain of both D_A and the test set."),
    "gold_pairs": _GOLD_PAIRS,
    "sentence_domain": ROW_NAMES["sentence_domain"],
    "control": (
        TEXT,
        f"{CONTROL[1]} `paper-features` is the paper's own model, with the paper's λ.",
    ),
}
_MEAN = REAL, "The mean Type+Score F1 over the seeds."


def _test(difference: str, p: str) -> dict[str, Column]:
    return {
        "difference": (REAL, difference),
        "low": (REAL, "The lower end of the difference's 95% paired bootstrap interval."),
        "high": (REAL, "Its upper end."),
        "p": (REAL, p),
        "adjusted_p": (REAL, "`p` after Holm's correction. Under .05, the difference is clear."),
    }


_PERMUTED = "The p of a two-sided paired permutation test."
_OVER_SEEDS = "Twice the share of resamplings, of both seeds and pairs, on the far side of 0."

TABLES = {
    "results": _table(
        "A row for each run's default configuration, with its lowest seed.",
        **ROW_NAMES,
        **_FIGURES,
        seed=_SEED,
    ),
    "variants": _table(
        "A row for each other configuration, and for each seed of a repeated run.",
        **_RUN,
        **_FIGURES,
    ),
    "seeds": _table(
        "A row for each configuration that was trained with several seeds.",
        **ROW_NAMES,
        variant=VARIANT,
        seeds=_SEEDS,
        **{
            f"{metric}_{suffix}": (REAL, f"The {statistic} of `{metric}` over the seeds.")
            for metric in METRICS
            for suffix, statistic in (("mean", "mean"), ("sd", "sample standard deviation"))
        },
    ),
    "paired_tests": _table(
        "A row for each test of one run against another, on one metric.",
        question=(
            TEXT,
            "`systems`, `variants` (against the default configuration), `sentence_data` "
            "(D_A + D_S against D_A), `sentence_data_paper_features` (the same for the paper's own "
            "model) or `sentence_data_across_domains`. Holm's correction spans one question and "
            "metric.",
        ),
        metric=(TEXT, "The figure that is compared, such as `type_score_f1`."),
        **_RUN,
        **{
            f"other_{name}": (TEXT, f"The `{name}` of the run that it is compared with.")
            for name in ("system", "train_domain", "sentence_domain")
        },
        **_test("This run's figure less the other's.", _PERMUTED),
        verdict=(TEXT, "`better`, `worse` or `no clear difference`."),
    ),
    "paper_model": _table(
        "A row for each test set, with what D_S does for the first paper's own model.",
        test_domain=(TEXT, "The domain of D_A, D_S and the test set."),
        seeds=_SEEDS,
        without_sentences=(REAL, "The mean Type+Score F1 of the D_A model, on gold chunks."),
        with_sentences=(REAL, "The same for D_A + D_S."),
        **_test("The mean gain from D_S.", f"{_OVER_SEEDS} One seed has a permutation test."),
        published_difference=(REAL, "The gain that the paper reports, or null."),
    ),
    "confusion": _table(
        "A row for each run and pair of types. A gold link's partner is the predicted link that "
        "shares most token pairs with it.",
        **ROW_NAMES,
        gold_type=(TEXT, "The type of the gold link, or `NOALI` for a spurious link."),
        predicted_type=(TEXT, "The type of its partner, or `NOALI` for a missed link."),
        links=_count("The number of such links."),
    ),
    "link_errors": _table(
        "A row for each run, with its errors counted in links.",
        **ROW_NAMES,
        **columns_of(LinkErrors, pa.int64()),
    ),
    "score_errors": _table(
        "A row for each run and gold type, with the scores given to the links that were found.",
        **ROW_NAMES,
        **columns_of(ScoreErrors, pa.int64()),
    ),
    "error_kinds": _table(
        "A row for each run, with the errors of the first paper's section 6.1, in gold links.",
        **ROW_NAMES,
        **columns_of(ErrorKinds, pa.int64()),
    ),
    "worst_pairs": _table(
        "A row for each of a run's ten worst test pairs.",
        **ROW_NAMES,
        pair_id=(TEXT, "The pair's id, which `python -m pipeline trace` takes."),
        a=(TEXT, "The first sentence."),
        b=(TEXT, "The second sentence."),
        type_score_f1=(REAL, "Type+Score F1 on this pair alone."),
    ),
    "strongest_features": _table(
        "A row for each of a linear model's eight largest weights for each type.",
        model=(TEXT, "The system, and what it was trained on."),
        label=(TEXT, "The type of link."),
        feature=(TEXT, "The feature, as in the model's table `weights`."),
        weight=(REAL, "Its weight. A positive one speaks for the type."),
    ),
}
EXTENDED_TABLES = {
    "learning_curve": _table(
        "A row for each model on the learning curve and each seed, on gold chunks.",
        **_ARM,
        seed=_count("The seed, which also draws the gold pairs."),
        **dict(reversed(F1_COLUMNS.items())),
    ),
    "curve_gains": _table(
        "A row for each model on the learning curve, over its seeds.",
        **_ARM,
        seeds=_SEEDS,
        type_score_f1=_MEAN,
        **_test("The mean gain over the D_A model; null for that model itself.", _OVER_SEEDS),
    ),
    "ablations": _table(
        "A row for each test set and group of features, with the D_A model trained without it.",
        test_domain=ROW_NAMES["test_domain"],
        dropped=(TEXT, "The group that was left out, or empty for none."),
        type_score_f1=F1_COLUMNS["type_score_f1"],
        **_test("The change from the model with all features.", _PERMUTED),
    ),
    "lambda_trials": _table(
        "A row for each setting of the λ that was tried for the learning curve.",
        domain=(TEXT, "The domain of D_A."),
        gold_pairs=_GOLD_PAIRS,
        **LAMBDA_TRIAL,
    ),
}
