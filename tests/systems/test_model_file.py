import json

import pytest

from ists.errors import ModelError
from ists.systems.loading import load_aligner
from ists.systems.model_file import read_model_file, write_model_file


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "weights").write_text("1 2 3")
    write_model_file(tmp_path, "joint", {"vectors": "one"}, {})
    return tmp_path


def test_other_resources_than_those_of_training_are_refused(folder):
    read_model_file(folder).require_resources({"vectors": "one"})
    with pytest.raises(ModelError, match="trained with vectors one, but two is in use"):
        read_model_file(folder).require_resources({"vectors": "two"})


def test_a_damaged_file_is_named(folder):
    (folder / "weights").write_text("1 2")
    with pytest.raises(ModelError, match="weights is missing or damaged"):
        load_aligner(folder)


def test_a_later_format_asks_for_an_upgrade(folder):
    path = folder / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 99}))
    with pytest.raises(ModelError, match="Upgrade"):
        load_aligner(folder)


def test_an_untrained_system_names_the_command_that_trains_it(tmp_path, monkeypatch):
    monkeypatch.setenv("ISTS_OUTPUTS", str(tmp_path))
    with pytest.raises(ModelError, match="luigi --module pipeline FullExperiment"):
        load_aligner("joint")
