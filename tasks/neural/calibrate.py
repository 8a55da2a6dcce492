"""A finished student becomes a model: an 8-bit graph, calibrated on held-out pairs."""

import shutil

from ists.systems.network.decoding import Decoder
from tasks.cache import Facts, OneOf, Stage, StageFolder
from tasks.neural.finish import FinishStudent
from tasks.neural.read_scored import ReadScored
from tasks.neural.recipe import SYSTEMS, WEIGHTS_FILE, RecipeStage, source_commit
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.read_judged import ReadJudged, read_pairs


class ExportModel(RecipeStage):
    """The subfolder `model/` has all of a model but `model.json`."""

    system = OneOf(SYSTEMS)

    def requires(self) -> Stage:
        return self.clone(FinishStudent)

    def build(self, out: StageFolder) -> None:
        from ists.training.export import export_network
        from ists.training.network import load_student

        finished, folder = self.input().path, out.path / "model"
        folder.mkdir()
        export_network(load_student(finished / WEIGHTS_FILE, finished), finished, folder)


class Calibrate(RecipeStage):
    """The model is the subfolder `model/`."""

    system = OneOf(SYSTEMS)
    uses = ("effort",)
    is_model = True

    def requires(self) -> dict[str, Stage]:
        kinds: dict[str, type[Stage]] = {"scored": ReadScored, "judged": ReadJudged}
        stages = {name: self.clone(kind, part="held-out") for name, kind in kinds.items()}
        return stages | {"finished": self.clone(FinishStudent), "graph": self.clone(ExportModel)}

    def build(self, out: StageFolder) -> Facts:
        from ists.training.calibration import finish_model

        inputs = self.input()
        folder = shutil.copytree(inputs["graph"].path / "model", out.path / "model")
        facts = inputs["finished"].facts
        decoder = Decoder(**facts["decoder"])
        build = {"calibration_commit": source_commit(), **facts["build"]}
        judged, scored = read_pairs(inputs["judged"]), read_alignments(inputs["scored"])
        return finish_model(folder, self.system, decoder, judged, scored, build, self.effort)
