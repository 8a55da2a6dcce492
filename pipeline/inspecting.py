"""`python -m pipeline compare` and `trace`: two runs with their test, and one pair in one run."""

from collections.abc import Mapping
from itertools import product
from typing import Any

from ists.alignment import Alignment, Pair
from ists.errors import IstsError
from ists.report import trace
from ists.report.typeset import as_text
from ists.study.chunking.chunkers import CHUNKERS
from ists.study.evaluation.bootstrap import resample
from ists.systems import is_reversed
from ists.systems.joint.aligner import load_model
from ists.systems.joint.reasons import JointReasoning
from ists.systems.model_file import shipped_models
from ists.systems.multichunk.chunk_aligner import LinkSpan
from ists.systems.network.labels import LABELS, MIRRORED
from pipeline.graph import compute_missing, require_known, short_path
from tasks.cache import Stage
from tasks.joint.extract_features import read_dataset
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.chunk import Chunk
from tasks.prepare.preprocess import annotated
from tasks.study.evaluate import Evaluate
from tasks.study.pair_counts import read_counts
from tasks.study.predict import Predict
from tasks.study.run_parameters import refuse_ignored


def compare_runs(flags: Mapping[str, str], changes: Mapping[str, str]) -> str:
    """`flags` are those of `Evaluate`, and `changes` what differs in the second run."""
    from ists.report.tables import two_runs_table  # the other commands do without pandas

    runs = first, second = _two_runs(flags, changes)
    compute_missing(*runs)
    before, after = resample(list(map(read_counts, runs)))
    table = two_runs_table(before, after, first.test_domain)
    folders = [short_path(run.output().path) for run in (first, second)]
    return f"First:  {folders[0]}\nSecond: {folders[1]}\n\n{as_text(table, first.source.caveat)}"


def _two_runs(flags: Mapping[str, str], changes: Mapping[str, str]) -> tuple[Evaluate, Evaluate]:
    both = {**flags, **changes}
    require_known(both, Evaluate)
    first, second = Evaluate.from_str_params(flags), Evaluate.from_str_params(both)
    # A flag that both runs are given need only count for one of them.
    idle = second.ignored(both)
    refuse_ignored([name for name in idle if name in changes], second.title)
    refuse_ignored([x for x in first.ignored(flags) if x in idle or x in changes], first.title)
    if first.requires()["gold"].key != second.requires()["gold"].key:
        raise IstsError(
            "A paired test needs both runs on the same test pairs. Give --corpus and --domain "
            "before --vs; --train-domain changes what a model learns from."
        )
    if first.key == second.key:
        raise IstsError("Both runs are the same. Say what differs after --vs, as in --vs --l2 0.1.")
    return first, second


def trace_pair(pair_id: str, flags: Mapping[str, str]) -> str:
    """`flags` are those of `Predict`. What the cache lacks is computed."""
    require_known(flags, Predict)
    run = Predict.from_str_params(flags)
    refuse_ignored(run.ignored(flags), run.title)
    domain, procedure = run.test_domain, run.procedure
    corpus, words = annotated(run, domain, "test")
    compute_missing(corpus)
    if pair_id not in (ids := [pair.id for pair in read_alignments(corpus.output())]):
        raise IstsError(
            f"The {domain} test set has no pair {pair_id!r}. Give an id from {ids[0]} to "
            f"{ids[-1]}, or name the pair's domain with --domain."
        )
    chunked = {x: run.clone(Chunk, chunker=x, domain=domain, split="test") for x in CHUNKERS}
    compute_missing(*chunked.values(), run)
    place = ids.index(pair_id)

    def read(*stages: Stage) -> Alignment:
        return read_alignments(*(stage.output() for stage in stages))[place]

    gold, predicted, given = read(corpus, words), read(run), procedure.pairs()[place].pair
    stages: dict[str, Stage] = {"tokens": words, **{f"{k} chunks": s for k, s in chunked.items()}}
    reasons, model = {}, procedure.model()
    if model and run.system == "joint":
        (stages["features"],) = procedure.test_set()
        features = read_dataset(stages["features"].output()).features[place]
        scored = JointReasoning(load_model(model.output().path / "model"), features)
        reasons = trace.joint_reasons(scored, predicted)
    elif run.system == "multichunk":
        reasons = trace.multichunk_reasons(procedure.aligner().reason(given), predicted)
    elif run.system in shipped_models():
        classes = _classes(procedure.aligner(), given)
        reasons = trace.network_reasons(classes, gold, predicted.links + gold.links)
    stages |= {"weights": model, "prediction": run} if model else {"prediction": run}
    return trace.as_text(
        f"Pair {pair_id} of {domain}: {run.title}. {run.source.caveat}".removesuffix(". "),
        gold,
        {chunker: read(corpus, words, stage) for chunker, stage in chunked.items()},
        predicted,
        reasons,
        {name: str(short_path(stage.output().path)) for name, stage in stages.items()},
    )


def _classes(aligner: Any, pair: Pair) -> dict[LinkSpan, dict[str, float]]:
    """The network reads a pair in its canonical order, as it does when it aligns."""
    swap = is_reversed(pair.a, pair.b)
    outputs = aligner.read(Pair(pair.id, pair.b, pair.a) if swap else pair)
    names = [f"{relation} {score:g}" if score else relation for relation, score in LABELS]
    names = [names[n] for n in MIRRORED] if swap else names
    chunks = product(outputs.a.chunks, outputs.b.chunks)
    spans = ((y.positions, x.positions) if swap else (x.positions, y.positions) for x, y in chunks)
    rows = (dict(zip(names, row, strict=True)) for row in outputs.classes.tolist())
    return dict(zip(spans, rows, strict=True))
