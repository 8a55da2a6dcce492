"""Programs written for the release still run, and what it stored still opens."""

import json
import re
import sys
import tarfile
from dataclasses import asdict
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import ists
from ists.alignment import Pair, Sentence
from ists.grading.weights import read_weights
from ists.paths import resources_folder
from ists.study.corpus import read_split
from ists.systems.loading import load_aligner
from ists.tables.bulk.dataset import Dataset
from ists.tables.bulk.run import explain_corpus
from pipeline.commands import main
from tasks.bulk.explain_corpus import ExplainCorpus
from tasks.cache.stage_folder import StageFolder
from tasks.prepare.alignment_tables import read_alignments
from tests.experiment import QUICK, Workspace
from tests.grading.review.conftest import started

HERE = Path(__file__).parent
# Of Dask, luigid, Chromium, git and the benchmarks.
OTHERS_FLAGS = """--address --dashboard-address --force-device-scale-factor --headless --host
    --hide-scrollbars --no-dashboard --no-deps --nthreads --nworkers --port --quick --scheduler
    --screenshot --state-path --window-size --write-docs --extcmd --no-prompt"""
# Words in examples, values, variables of the environment, and pointers into the source.
NOT_FOR_PROGRAMS = r"[A-Z][A-Z_\d]*|H₂O|Edit|UserWarning|Canbera|Co|CrossEncoder|Table"
RELEASES = ("eeb3aa2", "776f0ab", "4595ee1")


every_release = pytest.mark.parametrize("stored", RELEASES, indirect=True)


@pytest.fixture
def stored(request, tmp_path, monkeypatch):
    """What the last release stored, unless a test names another."""
    with tarfile.open(HERE / f"{getattr(request, 'param', RELEASES[-1])}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.setenv("ISTS_OUTPUTS", str(tmp_path / "outputs"))
    return tmp_path


def read(path):
    return json.loads(path.read_bytes())


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.slow
def test_the_program_runs_and_leaves_what_was_stored_alone(stored):
    """It also runs stages and `prune --yes` in the release's `outputs/`."""
    before = contents(stored / "outputs")
    Workspace(stored).run(sys.executable, HERE / "program.py")
    assert before.items() <= contents(stored / "outputs").items()


def test_the_program_uses_every_flag_and_name_of_the_manual(stored):
    """Or else the changelog says what takes its place."""
    texts = [
        path.read_text("utf-8") for path in (HERE / "program.py", HERE.parents[1] / "CHANGELOG.md")
    ]
    used = set(re.findall(r"[\w-]+", " ".join(texts)))
    unused = set(read(stored / "manual.json")) - used - set(OTHERS_FLAGS.split())
    assert [word for word in unused if not re.fullmatch(NOT_FOR_PROGRAMS, word)] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stored", "name"),
    [
        *[("eeb3aa2", name) for name in ("joint", "multichunk", "neural-trained")],
        *[("776f0ab", name) for name in ("neural-trained", "deep-trained")],
        *[("4595ee1", name) for name in ("joint", "multichunk", "neural-trained", "deep-trained")],
    ],
    indirect=["stored"],
)
def test_a_stored_model_says_what_it_said(stored, name):
    plain, with_numbers = read(stored / "answers.json")[name]
    model = ists.load(name if "-" not in name else stored / "outputs/sample/models" / name)
    result = model.compare(plain["a"], plain["b"])
    assert result.model == plain["model"]
    assert result.similarity == pytest.approx(plain["similarity"], abs=0.05)
    found = [(link.a_text, link.b_text, link.type) for link in result.links]
    assert found == [(link["a_text"], link["b_text"], link["type"]) for link in plain["links"]]
    kinds = {d.kind for d in model.compare(with_numbers["a"], with_numbers["b"]).differences}
    assert kinds >= {difference["kind"] for difference in with_numbers["differences"]}


@pytest.mark.parametrize("stored", ["eeb3aa2"], indirect=True)
def test_a_network_of_the_first_release_keeps_its_similarity_after_a_changed_number(stored):
    _, answer = read(stored / "answers.json")["neural-trained"]
    result = ists.compare(answer["a"], answer["b"], stored / "outputs/sample/models/neural-trained")
    assert result.similarity == pytest.approx(answer["similarity"], abs=0.05)


@pytest.mark.parametrize("name", ["neural-trained", "deep-trained"])
def test_a_stored_network_aligns_as_it_did_with_and_without_a_context(stored, name):
    cases = read(stored / "alignments.json")[name]
    pairs = [
        Pair("", *(Sentence(tuple(case[side].split())) for side in "ab"), case["context"])
        for case in cases
    ]
    aligned = load_aligner(stored / "outputs/sample/models" / name).align(pairs)
    for case, alignment in zip(cases, aligned, strict=True):
        links = [[[*link.a], [*link.b], link.relation, link.score] for link in alignment.links]
        assert links == case["links"], case
        confidences = [link.confidence for link in alignment.links]
        assert confidences == pytest.approx(case["confidences"], abs=0.02), case
        assert alignment.similarity == pytest.approx(case["similarity"], abs=0.1), case
        sides = alignment.judgement.a, alignment.judgement.b
        for side, stance in zip(sides, case["stances"], strict=True):
            assert side[:3] == pytest.approx(stance, abs=0.06), case


@pytest.mark.slow
def test_stored_snapshots_are_found_and_still_guard(stored):
    tests, pytest_run = Workspace(stored / "snapshots"), (sys.executable, "-m", "pytest")
    before = contents(tests.folder / "__snapshots__")
    assert "7 snapshots passed" in tests.run(*pytest_run).stdout
    assert "5 failed" in tests.run(*pytest_run, ok=False, DAYS=14).stdout
    assert contents(tests.folder / "__snapshots__") == before


def test_a_stored_glossary_decides_as_it_did(stored):
    """Its digest is in the model's name, and so in the key of every bulk run."""
    old = read(stored / "glossed.json")
    model = ists.load("neural", glossary=stored / "glossary.toml")
    new = model.compare(old["a"], old["b"]).to_dict()
    assert (new["verdict"], len(new["glossary"])) == (old["verdict"], len(old["glossary"]))
    assert new["model"].partition("+")[2] == old["model"].partition("+")[2] != ""
    assert model.compare("You get a refund.", "You get a reimbursement.").verdict == "conflict"


def test_stored_weights_of_the_grade_are_migrated(stored):
    written = read(stored / "grading.json")["combinations"]["judged"]
    assert asdict(read_weights(stored / "grading.json")).items() <= written.items()


@pytest.mark.parametrize(
    ("table", "key", "marks_file"),
    [("quiz.csv", "key.csv", True), ("written.xlsx", "grades-key.xlsx", False)],
)
def test_a_stored_review_opens_with_its_key_and_marks(stored, monkeypatch, table, key, marks_file):
    monkeypatch.chdir(stored / "review")
    Path("grades.xlsx").rename("written.xlsx")
    if not marks_file:
        Path("grades-marks.sqlite").unlink()
    with started(ists.load("neural"), table, "--answer-key", key) as tab:
        graded = tab.review.graded()
    given = [item for item in graded.marked if item.teacher.marks is not None]
    assert [(m.submission.student.name, m.marks, m.teacher.comment) for m in given] == [
        ("s01", 0.5, ""),
        ("s04", 0.5, "Think about the sun."),
        ("s04", 2, ""),
    ]
    assert list(graded.quiz.worth.values()) == [2, 6, 1]
    assert [point.marks for point in given[-1].submission.question.rubric.points] == [3, 3, 3]


def assert_same_shape(old, new, place):
    """Keys may have been added."""
    assert type(new) is type(old), place
    if isinstance(old, dict):
        for key, value in old.items():
            assert_same_shape(value, new[key], f"{place}.{key}")
    elif isinstance(old, list) and old:
        assert_same_shape(old[0], new[0], f"{place}[0]")


@pytest.mark.parametrize("stored", RELEASES[1:], indirect=True)
def test_a_reader_of_stored_diffs_can_read_new_ones(stored):
    leases = [(stored / f"lease-{age}.txt").read_text("utf-8") for age in ("old", "new")]
    old, new = read(stored / "diff.json"), ists.diff(*leases).to_dict()
    assert_same_shape(old, new, "diff")
    assert new["meaning_changed"] is old["meaning_changed"] is True


@every_release
def test_a_reader_of_stored_results_can_read_new_ones(stored):
    old = read(stored / "result.json")
    assert_same_shape(old, ists.compare(old["a"], old["b"]).to_dict(), "result")
    # `neural` leaves no phrase of that pair unlinked, and an empty list shows no shape.
    longer = f"{old['a']} Gulls circled above the market."
    assert_same_shape(old, ists.compare(longer, old["b"], model="neural").to_dict(), "result")


@every_release
def test_stored_stage_folders_open_whole(stored):
    folders = {p.parent.name: StageFolder(p) for p in stored.glob("outputs/sample/[A-Z]*/*")}
    assert len(folders) >= 2 and all(folder.exists() for folder in folders.values())
    gold = read_split(resources_folder() / "sample", "headlines", "test")
    assert read_alignments(folders["ReadCorpus"]) == gold
    assert folders["Evaluate"].rows("scores")[0]["pairs"] == len(gold)


@every_release
def test_prune_takes_the_release_s_stage_tables_only_when_told(stored):
    before = set(contents(stored))
    assert main(["prune", "--yes", "--all-releases", *QUICK]) == 0
    gone = {path.parents[1].name for path in before - set(contents(stored))}
    assert gone == {"ReadCorpus", "Evaluate"}


@pytest.mark.slow
@every_release
def test_the_study_still_writes_every_table_and_column(stored, finished):
    for pattern, columns in read(stored / "schemas.json").items():
        paths = list(finished.outputs.glob(f"*/{pattern}"))
        assert paths, pattern
        assert columns.items() <= {(f.name, str(f.type)) for f in pq.read_schema(paths[0])}, pattern


@every_release
def test_a_stored_data_set_opens_and_can_be_brought_up_to_date(stored):
    folder = stored / "outputs/bulk/pairs.csv"
    outcome = Dataset(folder)
    old = {name: pq.read_table(folder / name) for name in ("pairs", "links")}
    assert (outcome.pairs, outcome.links) == (len(old["pairs"]), len(old["links"]))
    assert outcome.pairs == 8 < outcome.links

    task = ExplainCorpus(input=str(stored / "pairs.csv"), id_column="id", shard_size=5)
    explain_corpus(task.request(), processes=1)
    new = {name: pq.read_table(folder / name) for name in old}
    given = ["pair_id", "source", "row_number", "id", "a", "b"]
    assert new["pairs"].select(given) == old["pairs"].select(given)
    for name, table in old.items():
        # Casting a struct to one with fewer fields drops the added ones, and fails on a lost one.
        assert new[name].select(table.column_names).cast(table.schema).schema == table.schema
