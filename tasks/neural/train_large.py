"""TrainLarge: the large network, trained on the gold links and all other examples together."""

from collections.abc import Mapping
from typing import Any

from ists.systems.model_file import read_model_file
from ists.systems.neural.kinships import Lexicon
from ists.training.examples.example import gold_example
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.neural.build_lexicon import BuildLexicon
from tasks.neural.losses import LOSSES
from tasks.neural.make_examples import MakeExamples, read_examples
from tasks.neural.recipe import LargeRecipe, source_commit
from tasks.neural.split_gold import SplitGold
from tasks.prepare.alignment_tables import read_alignments


class TrainLarge(LargeRecipe, Stage):
    tables = {"losses": LOSSES}
    is_model = True

    def requires(self) -> dict[str, Stage]:
        stages = {"gold": self.clone(SplitGold, part="fit"), "examples": self.clone(MakeExamples)}
        return stages if self.start_models else stages | {"lexicon": self.clone(BuildLexicon)}

    def outside_inputs(self) -> Mapping[str, str]:
        start = self.start_models
        return {"start": read_model_file(start.large).name if start else ""}

    def build(self, out: StageFolder) -> Mapping[str, Any]:
        import torch

        from ists.training.large.learning import learn
        from ists.training.large.network import network_in_model, pretrained_network

        torch.manual_seed(self.seed)
        inputs, start, commit = self.input(), self.start_models, source_commit()
        if start:
            network = network_in_model(start.large, out.path)
        else:
            lexicon = Lexicon.load(inputs["lexicon"].path)
            network = pretrained_network(self.judge, lexicon, out.path)
        gold = [gold_example(pair) for pair in read_alignments(inputs["gold"])]
        examples = read_examples(inputs["examples"])
        curves = learn(
            network, gold, examples, self.judge_epochs, self.seed, continuing=bool(start)
        )
        network.save(out.path)
        out.write("losses", LOSSES, curves)
        return {"commit": commit}
