"""What the papers' two models keep beside their weights, to annotate and chunk bare tokens."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import Any

from ists.alignment import Pair
from ists.errors import ModelError, ResourceError
from ists.study.chunking.annotators import annotator_identity, load_annotator
from ists.study.chunking.chunkers import Chunker, load_chunker
from ists.study.lexicon.spec import LexiconSpec
from ists.systems.model_file import ModelFile, write_model_file

_BATCH = 64
_CHUNKER = "chunker"


@dataclass(frozen=True)
class Preparation:
    annotator: str
    lexicon: LexiconSpec
    chunker: Chunker

    def batches(self, pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
        """The pairs, with annotation and chunks computed where they are missing."""
        waiting = iter(pairs)
        while batch := list(islice(waiting, _BATCH)):
            sides = [side for pair in batch for side in (pair.a, pair.b)]
            if bare := [side for side in sides if side.words is None]:
                annotated = load_annotator(self.annotator).annotate(bare)
                sides = [next(annotated) if side.words is None else side for side in sides]
            chunked = (side if side.chunks else self.chunker.chunk(side) for side in sides)
            yield [Pair(pair.id, next(chunked), next(chunked)) for pair in batch]

    def resources(self) -> dict[str, str]:
        return {"annotator": annotator_identity(self.annotator), **self.lexicon.identities()}

    def finish_model(self, folder: Path, system: str, **settings: Any) -> None:
        """Add the chunker and `model.json` to a folder that has the system's own files."""
        self.chunker.save(folder / _CHUNKER)
        settings |= {"annotator": self.annotator, "lexicon": asdict(self.lexicon)}
        write_model_file(folder, system, self.resources(), settings)


def load_preparation(folder: Path, model: ModelFile) -> Preparation:
    lexicon, chunker = LexiconSpec(**model.settings["lexicon"]), load_chunker(folder / _CHUNKER)
    preparation = Preparation(model.settings["annotator"], lexicon, chunker)
    try:
        model.require_resources(preparation.resources())
    except ResourceError as error:
        raise ModelError(f"Model {model.name} lacks a resource of its training. {error}") from error
    return preparation
