"""An edit that can change a result changes the key, and one that can't, doesn't."""

import ast
import re
import shutil
from importlib import metadata

import luigi
import pytest

import ists
from ists.paths import data_folder
from ists.systems import model_file
from ists.systems.model_file import read_model_file, shipped_models, write_model_file
from pipeline.full_experiment import FullExperiment
from pipeline.graph import stages_under
from tasks.bulk.explain_corpus import identify, layout_footprint, results_footprint
from tasks.cache import footprint
from tasks.cache.stage import Stage
from tasks.study.gather_evidence import GatherEvidence
from tasks.study.judge_pairs import JudgePairs
from tasks.study.reason_figures import ReasonFigures
from tests.experiment import ROOT

pytestmark = pytest.mark.slow

JOINT_TRAINING = {"TrainAlignmentModel", "PseudoLabel", "TrainJointModel"}
SHIPPED = set(shipped_models())


def forget():
    luigi.Task.clear_instance_cache()
    for function in (footprint.footprint, footprint._version, shipped_models):
        function.cache_clear()


def keys():
    """By the kind of stage, with a run's stages under the name of its system."""
    forget()
    found = {"bulk results": {identify("neural")}, "bulk layout": {layout_footprint().digest}}
    study = FullExperiment(corpus="sample", annotator="spacy", domains="headlines")
    for stage in stages_under(study):
        found.setdefault(stage.param_kwargs.get("system", stage.task_family), set()).add(stage.key)
    return found


def add_weights(system):
    """To the copy that the fixture `data` makes."""
    folder = shipped_models()[system]
    assert folder.parent != data_folder()
    model = read_model_file(folder)
    (folder / "more-weights").write_bytes(b"1")
    write_model_file(folder, model.system, model.resources, model.settings)


@pytest.fixture(scope="module")
def before():
    return keys()


@pytest.fixture
def changed(before, monkeypatch):
    yield lambda: {kind for kind, found in keys().items() if found != before[kind]}
    monkeypatch.undo()
    forget()


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Has the keys read an edited copy of a module."""

    def edit(module, change=lambda text: text + "\nEDITED = True\n"):
        path_of = footprint._path_of
        copy = tmp_path / module / path_of(module).name
        copy.parent.mkdir()
        copy.write_text(change(path_of(module).read_text("utf-8")), "utf-8")
        monkeypatch.setattr(footprint, "_path_of", lambda m: copy if m == module else path_of(m))

    return edit


@pytest.fixture
def data(tmp_path, monkeypatch):
    """Has the keys read a copy of the shipped data, whose large files are only links."""

    def copy(source, target):
        return (
            shutil.copy(source, target)
            if source.stat().st_size < 1e6
            else target.symlink_to(source)
        )

    folder = tmp_path / "data"
    for path in (path for path in data_folder().rglob("*") if path.is_file()):
        target = folder / path.relative_to(data_folder())
        target.parent.mkdir(parents=True, exist_ok=True)
        copy(path, target)
    for module in (footprint, model_file):
        monkeypatch.setattr(module, "data_folder", lambda: folder)
    yield folder
    forget()


@pytest.mark.parametrize(
    ("module", "expected"),
    [
        ("tasks.joint.training", {*JOINT_TRAINING, "joint", "Report"}),
        (
            "ists.systems.joint.features",
            {*JOINT_TRAINING, "ExtractFeatures", "DecodeGoldScores", "joint", "Report"},
        ),
        ("tasks.multichunk.procedure", {"multichunk", "Report"}),
        ("ists.report.write", {"Report"}),
        ("ists.tables.bulk.worker", {"bulk results"}),
        ("ists.tables.bulk.sources", {"bulk layout"}),
        ("ists.errors", {"bulk results", "bulk layout"}),
        ("ists.study.fetch.download", set()),
        ("ists.rendering.html", {"Report"}),
    ],
)
def test_an_edit_reruns_what_it_can_change_and_no_more(edit, changed, module, expected):
    edit(module)
    assert changed() == expected


def test_the_code_that_stores_tables_is_in_every_stage_s_key(edit, changed, before):
    edit("tasks.cache.stage_folder")
    assert changed() == before.keys() - {"bulk results", "bulk layout"}


def test_comments_docstrings_and_blank_lines_rerun_nothing(edit, changed):
    edit("ists.alignment", lambda text: "# A remark.\n\n" + text.replace('"""', '"""Now ', 1))
    assert changed() == set()


def test_pages_grading_and_table_writers_are_not_in_a_bulk_key():
    unwanted = r"ists\.(rendering|report|grading|cli|tables\.(batch\.)?\w*writ)"
    for used in (layout_footprint(), *map(results_footprint, SHIPPED)):
        assert [module for module in used.modules if re.match(unwanted, module)] == []
        assert {"jinja2", "xlsxwriter"}.isdisjoint(used.runtime)


@pytest.mark.parametrize(
    ("library", "reruns", "spares"),
    [
        ("onnxruntime", {*SHIPPED, "bulk results"}, {"joint", "multichunk", "bulk layout"}),
        ("tokenizers", {*SHIPPED, "bulk results"}, {"joint", "multichunk", "bulk layout"}),
        ("scikit-learn", {"TrainMultichunk"}, {"joint", "neural", "bulk results"}),
        ("thinc", {"Preprocess", "joint"}, {"neural", "bulk results"}),
        ("openpyxl", {"bulk layout"}, {"Report", "bulk results"}),
        ("luigi", set(), {"Report", "bulk results", "bulk layout"}),
        ("stanza", set(), {"Report", "bulk results", "bulk layout"}),
    ],
)
def test_a_library_s_version_counts_where_it_runs(monkeypatch, changed, library, reruns, spares):
    version = metadata.version
    monkeypatch.setattr(metadata, "version", lambda n: "0.0" if n == library else version(n))
    found = changed()
    assert reruns <= found and spares.isdisjoint(found)


def test_a_newly_imported_library_counts_with_no_list_to_edit(edit, changed):
    edit(
        "ists.tables.bulk.worker",
        lambda text: text + "\ndef parse():\n    import dateutil.parser\n",
    )
    forget()
    assert results_footprint("neural").runtime["dateutil"] == metadata.version("python-dateutil")


def test_a_stage_can_name_a_library_that_it_does_not_import():
    class Named(Stage):
        def extra_modules(self):
            return ("tokenizers",)

    assert Named().footprint.runtime["tokenizers"] == metadata.version("tokenizers")


def test_a_word_list_counts_and_a_licence_does_not(data, changed):
    for path in data.glob("*licence*"):
        path.write_text("Another wording.")
    assert changed() == set()
    (data / "units.txt").write_text("meter: m")
    assert {"bulk results"} <= changed() <= {*SHIPPED, "Report", "bulk results"}


def test_every_word_list_is_traced_to_the_code_that_reads_it():
    """One whose name is put together at run time would be missed."""
    folder, models = data_folder(), set(shipped_models().values())
    files = (p for p in folder.rglob("*") if p.is_file() and models.isdisjoint(p.parents))
    lists = {p.relative_to(folder).as_posix() for p in files if "licence" not in p.name}
    readers = ("ists.api", *(f"ists.systems.{system}" for system in SHIPPED))
    assert lists == footprint.footprint(readers).data.keys()


@pytest.mark.parametrize("system", sorted(SHIPPED))
def test_shipped_weights_count_for_the_systems_that_ship(data, changed, system):
    forget()
    identity = identify(system)
    add_weights(system)
    assert {system} <= changed() <= {system, "Report", "bulk results"}
    assert identify(system) != identity


@pytest.mark.parametrize("stage", [JudgePairs, GatherEvidence, ReasonFigures])
def test_a_system_that_borrows_its_verdict_is_measured_again_with_new_weights(data, stage):
    def key():
        forget()
        return stage(system="baseline").key

    before = key()
    add_weights("deep")
    assert key() == before
    add_weights("neural")
    assert key() != before


def test_every_exempt_module_exists():
    assert [name for name in footprint.EXEMPT if not footprint.source_of(name)] == []


def test_the_exempt_parameters_of_an_experiment_compute_nothing():
    tree = ast.parse((ROOT / "tasks/joint/experiment.py").read_text("utf-8"))
    assert not any(isinstance(node, ast.FunctionDef | ast.Lambda) for node in ast.walk(tree))


def test_no_stage_reaches_the_library_through_its_lazy_names():
    """Keys can't follow those: import `ists.api`, not `ists`."""
    names = "|".join(ists.__all__)
    lazy = re.compile(rf"Name\('ists', Load\(\)\), '({names})'")
    for path in (ROOT / "tasks").rglob("[!_]*.py"):
        source = footprint.source_of(".".join(path.relative_to(ROOT).with_suffix("").parts))
        assert not lazy.search(source.code), path
        assert {("ists", name) for name in ists.__all__}.isdisjoint(source.imports), path
