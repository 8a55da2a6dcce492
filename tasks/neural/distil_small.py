"""DistilSmall: the small network, trained on the gold links and on what the large one says."""

from collections.abc import Mapping
from typing import Any

from ists.systems.model_file import read_model_file
from ists.systems.neural.kinships import Lexicon
from ists.training.examples.example import gold_example
from tasks.cache.checked_parameters import OneOf
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.neural.label_examples import LabelExamples, labelled_examples
from tasks.neural.losses import LOSSES
from tasks.neural.recipe import Recipe, source_commit
from tasks.neural.split_gold import SplitGold
from tasks.prepare.alignment_tables import read_alignments

# Attention and links cost by the square of a pair's length, and long pairs teach little more.
_LONGEST = 120


class DistilSmall(Recipe, Stage):
    """The `start` begins with the pretrained encoder. The `finish` goes on more slowly and with
    fresh examples, from that or from the model that is being fine-tuned.
    """

    tables = {"losses": LOSSES}
    is_model = True
    draw = OneOf(("finish", "start"), description="which of its two rounds")

    def requires(self) -> dict[str, Stage]:
        labels = self.clone(LabelExamples)
        stages = {"gold": self.clone(SplitGold, part="fit"), "labels": labels, **labels.requires()}
        if self.draw == "finish" and not self.start_models:
            stages["begun"] = self.clone(draw="start")
        return stages

    def outside_inputs(self) -> Mapping[str, str]:
        start = self.start_models
        return {"start": read_model_file(start.small).name if start else ""}

    def build(self, out: StageFolder) -> Mapping[str, Any]:
        import torch

        from ists.systems.neural.network import load_reader
        from ists.training.small import files
        from ists.training.small.distilling import distil, steps_of

        torch.manual_seed(self.seed)
        inputs, start, commit = self.input(), self.start_models, source_commit()
        labelled = labelled_examples(inputs["examples"], inputs["labels"])
        examples = [x for x in labelled if x.words <= _LONGEST]
        if start:
            network = files.network_in_model(start.small, out.path)
        elif "begun" in inputs:
            network = files.load_network(inputs["begun"].path)
            files.copy_reader(inputs["begun"].path, out.path)
        else:
            lexicon, texts = Lexicon.load(inputs["large"].path), [x.b for x in examples]
            shape = self.heads, self.inner
            network = files.pruned_network(self.encoder, lexicon, texts, *shape, out.path)
        gold = [gold_example(pair) for pair in read_alignments(inputs["gold"])]
        reader, first, last = load_reader(out.path)
        steps = steps_of(gold, examples, reader, self.epochs, self.seed)
        continuing = bool(start) or "begun" in inputs
        curves = distil(network, reader, ([first], [last]) * 2, steps, continuing=continuing)
        files.save_network(network, out.path)
        out.write("losses", LOSSES, curves)
        return {"commit": commit}
