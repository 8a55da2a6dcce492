import luigi
import pytest

from ists.study.evaluation.written import Family, WrittenChange
from pipeline.models import MeasureMeaning

WORDINGS = ("You get your money back within 5 days.", "Refunds take 5 days.")
CHANGES = (
    WrittenChange("number", "Refunds take 8 days.", ()),
    WrittenChange("number", "Refunds take 5 weeks.", ()),
    WrittenChange("name", "Refunds take 9 days.", ()),  # labelled wrongly
    WrittenChange("term", "Refunds take five days.", ()),  # no change at all
)


@pytest.mark.slow
def test_a_stated_kind_is_right_only_if_the_writer_named_it(tmp_path, monkeypatch):
    monkeypatch.setenv("ISTS_OUTPUTS", str(tmp_path))
    families = [Family(None, WORDINGS, CHANGES, (), ())]
    monkeypatch.setattr("tasks.study.reason_figures.written_families", lambda part: families)
    task = MeasureMeaning(corpus="sample", systems="neural", sets="reasons")
    assert luigi.build([task], local_scheduler=True)
    figures = task.input().frame("figures").set_index("measure")["value"].round(2)
    assert dict(figures) == {
        "changes: not same": 0.75,
        "changes: a kind is stated": 0.75,
        "stated kinds: right": 0.67,
    }
