"""From the folder of a `deep` or `neural` model, of any version, to its aligner."""

from pathlib import Path

from ists.errors import ModelError
from ists.systems import Aligner
from ists.systems.model_file import read_model_file

GRAPH_VERSION = 4


def load_network(folder: Path) -> Aligner:
    from ists.systems.network.aligner import NetworkAligner
    from ists.systems.network.graph import OnnxNetwork
    from ists.systems.network.verdicts import Calibration

    model = read_model_file(folder)
    version = model.settings.get("graph_version")
    if version == GRAPH_VERSION:
        calibration = Calibration(**model.settings["calibration"])
        return NetworkAligner(model, OnnxNetwork(folder).read, calibration.judge)
    if version in range(1, GRAPH_VERSION):
        from ists.systems.earlier import open_network

        return NetworkAligner(model, *open_network(folder, model))
    raise ModelError(
        f"The network in {folder} has version {version}, and this release runs up to version "
        f"{GRAPH_VERSION}. Upgrade ists, or train it again."
    )
