import json
import subprocess
import sys
from pathlib import Path

import pytest

import ists
from ists.alignment import Alignment, Link, Sentence
from ists.study.formats.wa import write_wa


@pytest.fixture
def wa_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    a, b = Sentence(("cats", "sleep")), Sentence(("cats", "nap"))
    same = Link((0,), (0,), "EQUI", 5)
    for name, verb in (
        ("gold", Link((1,), (1,), "EQUI", 5)),
        ("system", Link((1,), (1,), "SIMI", 3)),
    ):
        write_wa(tmp_path / f"{name}.wa", [Alignment("1", a, b, (same, verb))])
    write_wa(tmp_path / "other.wa", [Alignment("2", a, b, (same,))])


def test_evaluate_gives_the_figures_by_key_and_by_attribute(wa_files):
    figures = ists.evaluate("gold.wa", Path("system.wa"))
    expected = {"ali_f1": 1, "type_f1": 0.5, "score_f1": 0.8, "type_score_f1": 0.5}
    assert json.loads(json.dumps(figures)) == pytest.approx(expected)
    assert figures.score_f1 == pytest.approx(0.8)


def test_evaluate_warns_of_missing_pairs(wa_files):
    with pytest.warns(UserWarning):
        assert ists.evaluate("gold.wa", "other.wa").ali_f1 == 0


def test_importing_the_package_loads_none_of_it():
    code = "import ists, sys; print([m for m in sys.modules if m.startswith(('ists.', 'numpy'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_every_export_resolves_and_others_do_not():
    assert all(callable(getattr(ists, name)) for name in ists.__all__)
    assert not hasattr(ists, "compre")


def test_a_result_draws_itself_in_a_notebook():
    page = ists.compare("a <u> cat", "a dog", model="baseline")._repr_html_()
    assert "cat" in page and "<u>" not in page
