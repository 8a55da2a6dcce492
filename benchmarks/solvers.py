"""The joint model by the assignment solver beside the ILP."""

import time
from pathlib import Path

from benchmarks.markdown import figure, table
from benchmarks.workload import Workload
from ists.alignment import Alignment, Pair
from ists.study.chunking.annotators import load_annotator, resolve_annotator
from ists.study.corpus import read_split
from ists.study.lexicon import load_lexicon
from ists.study.lexicon.spec import LexiconSpec
from ists.systems.joint.decoding import predict
from ists.systems.joint.examples import JointData
from ists.systems.joint.features import pair_features
from ists.systems.joint.learning import train_on_alignments
from ists.systems.joint.settings import ALIGNMENT_LAMBDAS, SOLVERS, Settings


def run(work: Workload, scratch: Path) -> str:
    data = _dataset(work, scratch)
    pairs: list[Pair] = [gold.pair for gold in data.alignments]
    # Both solvers decode with one model, so that their links can be compared.
    model, _ = train_on_alignments(data, ALIGNMENT_LAMBDAS, Settings(epochs=20))
    seconds, links = {}, {}
    for solver in SOLVERS:
        predict(model, pairs[:1], data.features[:1], solver)  # its imports are not timed
        started = time.perf_counter()
        settings = Settings(epochs=work.sizes.epochs, solver=solver)
        train_on_alignments(data, ALIGNMENT_LAMBDAS, settings)
        trained = time.perf_counter()
        links[solver] = [set(found.links) for found in predict(model, pairs, data.features, solver)]
        seconds[solver] = (trained - started, time.perf_counter() - trained)
    names = (f"training, {work.sizes.epochs} epochs", "inference")
    rows = [
        [name, figure(fast, " s"), figure(slow, " s"), figure(slow / fast, "×")]
        for name, fast, slow in zip(names, seconds["assignment"], seconds["ilp"], strict=True)
    ]
    same = sum(x == y for x, y in zip(*links.values(), strict=True))
    header = [f"{len(pairs)} pairs", "assignment", "ILP (CBC)", "ratio"]
    return f"{table(header, rows)}\n\nThe two give the same links for {same} of {len(pairs)} pairs."


def _dataset(work: Workload, scratch: Path) -> JointData:
    corpus, domain = work.corpus, work.corpus.domains()[0]
    for name in corpus.alignment_files(domain, "train"):
        (scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (scratch / name).write_bytes(corpus.path(name).read_bytes())
    gold = read_split(scratch, domain, "train")[: work.sizes.solver_pairs]
    annotator = load_annotator(resolve_annotator("auto"))
    sides = iter(annotator.annotate(side for pair in gold for side in (pair.a, pair.b)))
    gold = [Alignment(pair.id, next(sides), next(sides), pair.links) for pair in gold]
    lexicon = load_lexicon(LexiconSpec.for_corpus(corpus, vectors="default", ppdb="default"))
    return JointData(gold, [pair_features(pair.pair, lexicon) for pair in gold])
