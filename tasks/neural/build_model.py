"""BuildModel: train the networks."""

import luigi

from tasks.cache.stage import Stage
from tasks.neural.recipe import LargeRecipe
from tasks.neural.train_large import TrainLarge


class BuildModel(LargeRecipe, luigi.WrapperTask):
    def requires(self) -> Stage:
        return self.clone(TrainLarge)
