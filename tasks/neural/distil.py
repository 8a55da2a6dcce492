"""The teacher learns from the labelled data and labels the drawn pairs, and the students learn."""

from ists.errors import ResourceError
from ists.systems.network.reading import PIECES_FILE, TOKENIZER_FILE, Reader
from ists.training.examples import gold_example
from tasks.cache import Facts, OneOf, Stage, StageFolder
from tasks.neural.make_examples import MakeExamples, read_examples
from tasks.neural.make_pairs import DrawPairs
from tasks.neural.recipe import LOSSES, SYSTEMS, WEIGHTS_FILE, RecipeStage, source_commit
from tasks.neural.split_gold import SplitGold
from tasks.prepare.alignment_tables import read_alignments

_TABLE_FILE, _LABELS_FILE = "embedding.safetensors", "labels.safetensors"


class TrainTeacher(RecipeStage):
    tables = {"losses": LOSSES}
    uses = ("teacher", "effort", "seed")
    is_model = True

    def requires(self) -> dict[str, Stage]:
        return {"gold": self.clone(SplitGold, part="fit"), "examples": self.clone(MakeExamples)}

    def build(self, out: StageFolder) -> None:
        from safetensors.torch import save_file
        from torch import manual_seed

        from ists.training.network import save_network
        from ists.training.pretrained import pretrained_network
        from ists.training.teacher import train_teacher

        manual_seed(self.seed)
        teacher, table = pretrained_network(self.teacher, out.path / TOKENIZER_FILE)
        gold = list(map(gold_example, read_alignments(self.input()["gold"])))
        examples = read_examples(self.input()["examples"])
        reader = Reader(out.path / TOKENIZER_FILE)
        history = train_teacher(teacher, reader, gold, examples, self.effort, self.seed)
        out.write("losses", history)
        save_network(teacher, out.path / WEIGHTS_FILE)
        save_file({"table": table.half().cpu()}, out.path / _TABLE_FILE)


class LabelPairs(RecipeStage):
    """`labels.safetensors` has the teacher's `Labels` for each group of pairs of like length."""

    uses = ("encoder", "effort")

    def requires(self) -> dict[str, Stage]:
        return {"pairs": self.clone(DrawPairs), "teacher": self.clone(TrainTeacher)}

    def build(self, out: StageFolder) -> None:
        from safetensors.torch import load_file

        from ists.training.network import VECTOR_SIZE, load_network
        from ists.training.pretrained import frozen_embedding, load_pretrained
        from ists.training.teacher import labels_of, save_labels

        encoder, folder = load_pretrained(self.encoder), self.input()["teacher"].path
        if (size := encoder[1].config.hidden_size) != VECTOR_SIZE:
            raise ResourceError(
                f"--encoder {self.encoder} gives vectors of {size} numbers. Name one that gives "
                f"{VECTOR_SIZE}."
            )
        embedding = frozen_embedding(load_file(folder / _TABLE_FILE)["table"])
        teacher = load_network(folder / WEIGHTS_FILE, embedding)
        reader, texts = Reader(folder / TOKENIZER_FILE), _texts(self.input()["pairs"])
        labels = labels_of(teacher, reader, encoder, texts, self.effort)
        save_labels(labels, out.path / _LABELS_FILE)


class DistilStudent(RecipeStage):
    """`deep` starts from a pretrained model, and `neural` is cut from the distilled `deep`."""

    tables = {"losses": LOSSES}
    system = OneOf(SYSTEMS)
    uses = ("judge", "seed")
    is_model = True

    def requires(self) -> dict[str, Stage]:
        stages: dict[str, Stage] = {
            "pairs": self.clone(DrawPairs),
            "labels": self.clone(LabelPairs),
        }
        return stages if self.system == "deep" else stages | {"deep": self.clone(system="deep")}

    def outside_inputs(self) -> dict[str, str]:
        return {} if self.system == "deep" else {"shape": f"{self.heads} {self.inner}"}

    def build(self, out: StageFolder) -> Facts:
        import torch
        from safetensors.torch import save_file

        from ists.training.batches import EncodedPairs
        from ists.training.distilling import distil, pruned
        from ists.training.encoder import FourBitEmbedding, in_four_bits
        from ists.training.network import copy_word_pieces, load_student, save_network
        from ists.training.pretrained import pretrained_network
        from ists.training.teacher import load_labels

        torch.manual_seed(self.seed)
        inputs, guide, commit = self.input(), None, source_commit()
        if self.system == "deep":
            student, table = pretrained_network(self.judge, out.path / TOKENIZER_FILE)
            save_file(pieces := in_four_bits(table), out.path / PIECES_FILE)
            student.embedding = FourBitEmbedding(pieces)
        else:
            copy_word_pieces(inputs["deep"].path, out.path)
            guide = load_student(inputs["deep"].path / WEIGHTS_FILE, out.path)
            student = pruned(guide, self.heads, self.inner)
        pairs = EncodedPairs(_texts(inputs["pairs"]), Reader(out.path / TOKENIZER_FILE))
        weights = inputs["pairs"].frame("pairs")[["mark_weight", "link_weight"]].to_numpy("float32")
        labels = load_labels(inputs["labels"].path / _LABELS_FILE)
        history = distil(student, pairs, torch.tensor(weights), labels, self.seed, guide)
        out.write("losses", history)
        save_network(student, out.path / WEIGHTS_FILE)
        return {"commit": commit}


def _texts(pairs: StageFolder) -> list[tuple[list[str], list[str], str | None]]:
    columns = (pairs.table("pairs")[name].to_pylist() for name in ("a", "b", "context"))
    return [(a.split(), b.split(), context) for a, b, context in zip(*columns, strict=True)]
