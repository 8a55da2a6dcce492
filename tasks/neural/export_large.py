"""ExportLarge: the large network as an ONNX graph with 8-bit weights."""

from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.neural.recipe import LargeRecipe
from tasks.neural.train_large import TrainLarge


class ExportLarge(LargeRecipe, Stage):
    def requires(self) -> Stage:
        trained: Stage = self.clone(TrainLarge)
        return trained

    def build(self, out: StageFolder) -> None:
        from ists.training.large.export import export_network

        export_network(self.input().path, out.path)
