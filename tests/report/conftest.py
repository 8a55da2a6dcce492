import random
from dataclasses import replace

import pytest

from ists.alignment import Alignment, Chunk, Link, Sentence
from ists.report.study import Arm, FinishedRun, Study
from ists.report.write import write_report
from ists.study.evaluation.error_analysis import SplitOverlap
from ists.study.evaluation.metric import count_pairs
from ists.study.formats.wa import write_wa
from ists.study.runs import Run
from ists.systems.joint.learning import EXTRA_STEPS, PSEUDO_LABELS, SENTENCE_LOSS

H, I, AS = "headlines", "images", "answers-students"  # noqa: E741


def gold_pairs(domain, word="ferries"):
    chunks = (Chunk(0, 2), Chunk(2, 3), Chunk(3, 5))
    links = (
        Link((0, 1), (0, 1), "SIMI", 3),
        Link((2,), (2,), "EQUI", 5),
        Link((3, 4), (3, 4), "SPE1", 4),
    )
    place = "".join(domain.split())
    return [
        Alignment(
            str(n),
            Sentence((str(n), word, "left", "northern", place), chunks),
            Sentence(("some", "boats", "departed", "from", place), chunks),
            links,
        )
        for n in range(1, 41)
    ]


def spoilt(gold, share, seed):
    """The gold links, of which about `share` are dropped."""
    dice = random.Random(seed)
    return [replace(g, links=tuple(k for k in g.links if dice.random() >= share)) for g in gold]


@pytest.fixture(scope="session")
def make_gold():
    return gold_pairs


@pytest.fixture(scope="session")
def make_study(tmp_path_factory):
    """A study from each run's share of missed links. Equal shares and seeds give equal runs."""

    def make(missed, word="ferries", **fields):
        folder = tmp_path_factory.mktemp("runs")
        gold = {setup.test_domain: gold_pairs(setup.test_domain, word) for setup in missed}
        outcomes = []
        for n, (setup, share) in enumerate(missed.items()):
            predictions = spoilt(gold[setup.test_domain], share, setup.seed)
            write_wa(folder / f"{n}.wa", predictions)
            counts = count_pairs(gold[setup.test_domain], predictions)
            outcomes.append(
                FinishedRun(setup, counts, folder / f"{n}.wa", f"key:{n}", 0.5, predictions)
            )
        return Study(
            **{"corpus": "own", "annotator": "spacy lg"} | fields, gold=gold, outcomes=outcomes
        )

    return make


@pytest.fixture(scope="session")
def full_study(make_study):
    """The shape of the real one: D_S helps on headlines, and changes nothing on images."""
    missed = {Run("baseline", "gold", "", "", domain): 0.8 for domain in (H, I, AS)}
    missed |= {
        Run("joint", "gold", H, "", H, seed=2): 0.6,
        Run("joint", "gold", H, "", H, seed=1): 0.5,
        Run("joint", "gold", H, "", H, "unrounded", seed=1): 0.7,
        Run("joint", "gold", H, H, H): 0.1,
        Run("joint", "gold", I, "", I): 0.3,
        Run("joint", "gold", I, I, I): 0.3,
        Run("multichunk", "gold", "all", "", AS): 0.2,
        Run("multichunk", "system", "all", "", H): 0.4,
    }
    for own, other in ((I, H), (H, I)):
        for sentences, test in ((other, other), ("", other), (other, own)):
            missed[Run("joint", "gold", own, sentences, test)] = 0.5
    weights = [{"label": "EQUI", "feature": f"feature_{n}", "weight": n / 10} for n in range(20)]
    weights.append({"label": "OPPO", "feature": "antonym", "weight": -3.0})
    chunker = {"chunker": "shallow", "postprocessed": True, "domain": H, "split": "train"}
    alphas = {"alphas": {"oppo": -0.5, "other": 0.6}, "pearson": 0.75, "sentence_loss": 1.5}
    return make_study(
        missed,
        corpus="semeval",
        official_domains=frozenset((H, I, AS)),
        settings={"epochs": "200"},
        overlap={H: SplitOverlap(40, 2, 0), AS: SplitOverlap(40, 35, 4)},
        sentence_data=[
            {"domain": H, "file": "a.tsv", "kept": 741, "dropped": 9, "in_training": 700}
        ],
        chunk_scores=[chunker | {"f1": 0.8, "pairs": 756, "pairs_both_right": 400}],
        alphas=[alphas | {"domain": H, "pairs": 733}],
        thresholds={"the paper's": {"pair": 0.3, "low": 0.3, "high": 0.7}},
        pilots=[{"domain": H, "type_f1": 0.97}],
        losses={
            "joint, D_A headlines": [{"epoch": n, "total": 1 / n, "sentence": 0} for n in (1, 2)]
        },
        weights={f"joint, D_A {domain}": weights for domain in (H, I)},
    )


@pytest.fixture(scope="session")
def make_extended(make_study):
    """From the share that D_S misses at each amount of gold. D_A and the controls miss half."""

    def make(missed_with_sentences):
        def counts(share, seed=0):
            return count_pairs(gold_pairs(H), spoilt(gold_pairs(H), share, seed))

        plain = [("", ""), ("", EXTRA_STEPS), (H, PSEUDO_LABELS)]
        curve = {
            (Arm(H, amount, *arm), seed): counts(0.5 if arm in plain else share, seed)
            for amount, share in missed_with_sentences.items()
            for arm in (*plain, (H, ""), (H, SENTENCE_LOSS))
            for seed in range(3)
        }
        dropped = {"": 0.2, "lexicon": 0.7, "length": 0.2}
        ablations = {(H, group): counts(share) for group, share in dropped.items()}
        runs = {Run("joint", "gold", H, sentences, H): 0.5 for sentences in ("", H)}
        return make_study(runs, curve=curve, ablations=ablations)

    return make


@pytest.fixture(scope="session")
def report_of(tmp_path_factory):
    def write(study):
        folder = tmp_path_factory.mktemp("report")
        return folder, write_report(study, folder)

    return write


@pytest.fixture(scope="session")
def full_report(full_study, report_of):
    return report_of(full_study)


@pytest.fixture(scope="session")
def awkward_report(make_study, report_of):
    """One domain, an unknown system, and names that mean something in every output format."""
    domain = "=1+1 <b>R&D|$x_1$ 100% 法律 \x1b[31m" + "long-name-" * 6
    missed = {Run(system, "gold", "", "", domain): 0.5 for system in ("new_one", "x" * 90)}
    word = "</text></svg><script>document.title='broken'</script>"
    return report_of(
        make_study(missed, word, corpus="sample", caveat="Sample corpus: not a benchmark.")
    )
