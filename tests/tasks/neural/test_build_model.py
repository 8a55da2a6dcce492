"""BuildModel from end to end on the sample, with tiny real models in place of the downloads."""

import json
import random
import shutil

import luigi
import pytest

import ists
from ists.digest import file_digest
from ists.errors import IstsError
from ists.grading.weights import read_weights
from ists.paths import resources_folder
from ists.study.corpus import read_split, sentence_key
from ists.study.evaluation.judged_sets import judged_pairs
from ists.systems.model_file import read_model_file, shipped_models, write_model_file
from pipeline.models import BuildModel, MeasureMeaning
from tasks.neural.distil import DistilStudent, TrainTeacher
from tasks.neural.finish import FinishStudent
from tasks.neural.make_examples import read_examples
from tasks.neural.make_pairs import GatherText, read_families
from tasks.neural.read_scored import ReadScored
from tasks.neural.split_gold import SplitGold
from tasks.prepare.alignment_tables import read_alignments
from tests.judgements import SENTENCES, write_deberta, write_judgements
from tests.tiny_models import commit, write_models

pytest.importorskip("torch")
pytest.importorskip("transformers")
pytestmark = pytest.mark.slow

SAMPLE = resources_folder() / "sample"
FOLDERS = {"teacher": "deberta", "judge": "deberta", "rewriter": "t5", "filler": "roberta"}
FOLDERS |= {"encoder": "encoder", "judgements": "judged", "texts": "clones"}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("build")
    write_judgements(folder / "judged")
    write_deberta(folder / "deberta", layers=4, heads=1, buckets=256)
    write_models(folder)
    # Some of these sentences are held-out and test ones.
    for town in ("Lima", "Bern"):
        text = "\n\n".join(SENTENCES[::3]).replace("Lima", town)
        commit(folder / "clones" / "18F" / "handbook", {"pages/trade.md": text})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ISTS_OUTPUTS", str(folder))
        yield folder


def made(kind, home, **parameters):
    paths = {name: str(home / folder) for name, folder in FOLDERS.items()}
    return kind(annotator="spacy", **paths | parameters)


def build(kind, home, **parameters):
    task = made(kind, home, **parameters)
    assert luigi.build([task], local_scheduler=True) and task.complete()
    return task


@pytest.fixture(scope="module")
def stages(home):
    """By family, and by system where there are two."""
    sizes = {"effort": 0.0001, "inner": 64, "judge_epochs": 2, "epochs": 2}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ists.training.distilling._PASSES", (1.5, 1.5))
        task = build(BuildModel, home, corpus="sample", start="scratch", **sizes)
    return {
        f"{stage.task_family} {getattr(stage, 'system', '')}".strip(): stage
        for last in task.requires()["figures"].values()
        for stage in last.ancestors
    }


@pytest.fixture(scope="module")
def models(home, stages):
    return {x: home / "sample" / "models" / f"{x}-trained" for x in ("deep", "neural")}


def test_one_build_gives_both_models_and_a_grade_that_was_fitted_on_them(home, models):
    for folder in models.values():
        assert 0 <= ists.load(folder).compare("A dog runs.", "A cat sleeps.").similarity <= 5
    fitted_on = read_weights(home / "common" / "grading.json").fitted_on
    assert fitted_on == ists.load(models["deep"]).name


def test_a_model_records_how_it_was_built(home, models, stages):
    record = read_model_file(models["deep"]).settings["build"]
    origin = record["started_from"]
    assert (record["seed"], origin["models"]["teacher"]) == (0, str(home / "deberta"))
    assert origin["commit"] == stages["DistilStudent deep"].output().record()["facts"]["commit"]
    assert sum(origin["examples"].values()) == len(read_examples(stages["MakeExamples"].output()))
    assert origin["texts"]["18F/handbook"]["terms"] == "CC0"


@pytest.mark.parametrize("name", ["DistilStudent deep", "DistilStudent neural"])
def test_the_losses_fall(stages, name):
    losses = stages[name].output().frame("losses").query("loss != 'layers'")
    totals = losses.groupby("step")["value"].sum()
    assert totals.tail(4).mean() < 0.95 * totals.head(2).mean()


def test_the_rewriter_learns_from_its_prompts(home):
    from ists.training.generating import Rewriter

    rewriter = Rewriter(str(home / "t5"), 0.005, random.Random(0))
    history = rewriter.learn([(f"reword: {text}", "The farmer sold it.") for text in 4 * SENTENCES])
    assert history[-1][2] < history[0][2] - 0.05


def test_the_two_models_add_every_kind_of_text(stages):
    gathered, generated = (
        read_families(stages[x].output()) for x in ("GatherText", "GenerateText")
    )
    assert {family.source for family in gathered} == {"revision", "policy"}
    sentences = [family for family in generated if family.source == "task"]
    assert any(len(x.texts) > 1 for x in sentences) and any(x.changed for x in sentences)
    refilled = [(x.texts[number], text) for x in generated for number, text in x.refilled]
    assert sum(old != new for old, new in refilled) > 0.9 * len(refilled) > 30


def test_nothing_but_the_gold_has_a_sentence_that_is_measured_on(stages, home):
    inputs = stages["MakeExamples"].input()
    apart = [*judged_pairs("test", home / "judged"), *judged_pairs("held-out", home / "judged")]
    texts = [text for x in apart for text in (x.a, x.b)]
    for folder in inputs["apart"]:
        texts += [side.text for x in read_alignments(folder) for side in (x.a, x.b)]
    banned = set(map(sentence_key, texts))
    gold = {(x.a.text, x.b.text) for x in read_alignments(inputs["gold"])}
    pairs = {(row["a"], row["b"]) for row in stages["DrawPairs"].output().rows("pairs")}
    pairs |= {(x.a.text, x.b.text) for x in read_examples(stages["MakeExamples"].output())}
    assert gold < pairs
    assert banned.isdisjoint(sentence_key(text) for pair in pairs - gold for text in pair)
    for name, is_clean in (("GatherText", False), ("GenerateText", True)):
        firsts = [family.texts[0] for family in read_families(stages[name].output())]
        assert banned.isdisjoint(map(sentence_key, firsts)) == is_clean


def test_all_the_gold_is_learnt_with_the_decoder_of_the_part_to_fit(stages):
    trial = stages["FinishStudent neural"]
    whole = trial.clone(gold="all")
    assert luigi.build([whole], local_scheduler=True)
    before, after = (stage.output().record()["facts"] for stage in (trial, whole))
    assert before["build"]["gold_pairs"] < after["build"]["gold_pairs"] == 180
    assert before["decoder"] == after["decoder"]


def test_a_stage_is_keyed_only_by_the_flags_that_change_it(home):
    def key(kind, **parameters):
        return made(kind, home, **{"corpus": "sample", "start": "distilled"} | parameters).key

    assert key(TrainTeacher) == key(TrainTeacher, judge="x", epochs=9) != key(TrainTeacher, seed=1)
    assert key(DistilStudent, system="deep") == key(DistilStudent, system="deep", heads=1)
    assert key(DistilStudent, system="neural") != key(DistilStudent, system="neural", heads=1)
    assert key(FinishStudent) == key(FinishStudent, teacher="x", judge_epochs=9)
    assert key(FinishStudent) not in (key(FinishStudent, epochs=9), key(FinishStudent, seed=1))
    assert key(FinishStudent) != key(FinishStudent, start="shipped")


def test_the_distilled_weights_are_recorded_as_a_prototypes(home):
    sizes = {"effort": 0.001, "epochs": 1}
    stage = build(FinishStudent, home, corpus="sample", start="distilled", system="neural", **sizes)
    origin = stage.output().record()["facts"]["build"]["started_from"]
    assert "prototype" in origin["note"]
    for name in ("deep.safetensors", "neural.safetensors"):
        assert origin["sha256"][name] == file_digest(resources_folder() / "distilled" / name)


def test_sentence_scores_leave_out_msrpar_and_all_that_is_measured_on(home, tmp_path):
    corpus = shutil.copytree(SAMPLE, tmp_path / "leaky")
    test, year = read_split(SAMPLE, "images", "test")[0].a.text, corpus / "sts" / "2013"
    (year / "belief.test.tsv").write_text("3\tTaxes are theft.\tTax is fair.\n")
    lines = [f"4\t{test.upper()}!\tSomething else {n}." for n in range(20)]
    lines += [f"2\ttaxes  are theft\tAnother thing {n}." for n in range(20)]
    (year / "more.tsv").write_text("\n".join(lines))
    (year / "MSRpar.test.tsv").write_text("\n".join(f"1\tShares {n}\tRose {n}" for n in range(20)))
    stage = ReadScored(corpus=str(corpus))
    assert luigi.build([stage, stage.clone(SplitGold)], local_scheduler=True)
    sources = {pair.id.split("/")[1] for pair in read_alignments(stage.output())}
    assert sources and sources.isdisjoint({"belief", "more", "MSRpar"})


def test_the_new_model_is_measured_beside_others(models, home, capsys):
    peer = str(home / "deberta")
    task = MeasureMeaning(
        corpus="sample",
        judgements=str(home / "judged"),
        systems=(str(models["deep"]), "neural", "cosine", "entailment"),
        sets=("pairs",),
        cosine_encoder=peer,
        entailment_model=peer,
    )
    assert luigi.build([task], local_scheduler=True) and task.complete()
    figures = task.input().frame("figures")
    assert set(figures["system"]) == set(task.systems)
    neural = figures[figures["system"] == "neural"].set_index(["section", "measure"])["value"]
    assert neural["DEMETR", "number: a difference is found"] == 1
    assert neural["DEMETR", "sound: any difference (lower is better)"] == 0
    errors = [x for x in judged_pairs("test", home / "judged") if x.corpus == "bump"]
    found = [ists.load("neural").compare(x.a, x.b).verdict != "same" for x in errors]
    assert neural["BUMP", "one error: not same"] == sum(found) / len(found)
    page = (home / "sample" / "meaning" / "report.html").read_text(encoding="utf-8")
    assert "<h2>SummEdits</h2>" in page and "| DEMETR |" in capsys.readouterr().out


def test_a_folder_with_one_wa_file_fine_tunes_the_shipped_models(home, tmp_path, capsys):
    train = tmp_path / "mine" / "ists" / "train"
    train.mkdir(parents=True)
    source = SAMPLE / "ists" / "train" / "STSint.input.headlines.wa"
    shutil.copyfile(source, train / "STSint.input.news.wa")
    build(BuildModel, home, corpus=str(tmp_path / "mine"), effort=0.002, epochs=1, judge_epochs=1)
    printed = capsys.readouterr().out
    assert "start" in printed and "news" in printed
    for system, start in shipped_models().items():
        folder = home / "mine" / "models" / f"{system}-trained"
        record = json.loads((folder / "model.json").read_bytes())["settings"]["build"]
        assert record["started_from"]["name"] == read_model_file(start).name
        tuned = ists.load(folder)
        kept = tuned.compare("A dog runs on the beach.", "A dog is running along the beach.")
        assert kept.similarity > 4
        renamed = tuned.compare("The firm moved to Leeds in May.", "The firm moved to Oslo in May.")
        assert [difference.kind for difference in renamed.differences] == ["name"]


@pytest.mark.parametrize("parameters", [{"epochs": 0}, {"start": "nowhere"}, {"gold": "all"}])
def test_a_bad_parameter_is_named(parameters):
    with pytest.raises(IstsError, match=f"--{min(parameters)}"):
        task = BuildModel(**{"corpus": "sample", "start": "distilled"} | parameters)
        task.requires()["figures"]["deep"].output()


def test_a_folder_without_clones_is_named(tmp_path):
    with pytest.raises(IstsError, match="--texts"):
        GatherText(corpus="sample", texts=str(tmp_path)).output()


def test_a_network_of_an_earlier_design_is_not_trained_on(tmp_path):
    write_model_file(tmp_path, "deep", {}, {"graph_version": 2})
    with pytest.raises(IstsError, match="Leave --start out"):
        BuildModel(corpus="sample", start=str(tmp_path)).start_of("deep")
