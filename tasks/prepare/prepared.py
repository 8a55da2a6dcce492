"""What a system's stages build on: annotated, chunked pairs, and the lexical resources."""

from dataclasses import asdict

from ists.alignment import Alignment
from ists.study.chunking.chunkers import load_chunker
from ists.study.runs import GOLD
from ists.systems.preparation import Preparation
from tasks.cache import Stage, StageFolder
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.parameters import OnCorpus, WithLexicon
from tasks.prepare.postprocess_chunks import PostprocessChunks
from tasks.prepare.preprocess import annotated


def prepared(task: OnCorpus, domain: str, split: str, chunker: str) -> list[Stage]:
    """The stages for `read_alignments`, with the parameters of `task`. `chunker` may be gold."""
    stages = annotated(task, domain, split)
    if chunker != GOLD:
        stages.append(task.clone(PostprocessChunks, domain=domain, split=split, chunker=chunker))
    return stages


def gold_stages(task: OnCorpus, domain: str, split: str) -> dict[str, list[Stage]]:
    """For one domain or `all`, the stages that give annotated pairs with gold chunks."""
    return {name: annotated(task, name, split) for name in task.source.domains(split, domain)}


def read_gold(inputs: dict[str, list[StageFolder]]) -> dict[tuple[str, str], Alignment]:
    """The gold pairs, by domain and pair id."""
    return {
        (d, pair.id): pair for d, folders in inputs.items() for pair in read_alignments(*folders)
    }


class LexicalModel(WithLexicon, Stage):
    """A stage that trains a model on lexical resources."""

    is_model = True

    def outside_inputs(self) -> dict[str, str]:
        """The model says where a user's own lexical files lie, so here their paths do matter."""
        return asdict(self.lexicon_spec)

    def preparation(self) -> Preparation:
        """The stage requires `TrainChunker` as `chunker`."""
        chunker = load_chunker(self.input()["chunker"].path / "chunker")
        return Preparation(self.annotator, self.lexicon_spec, chunker)
