"""The aligner of both shipped systems: a network's outputs, decoded."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import tee

from ists.alignment import MAX_SCORE, Alignment, Judgement, Pair, identical
from ists.systems import in_one_order
from ists.systems.model_file import ModelFile
from ists.systems.network.decoding import Decoder
from ists.systems.network.outputs import Outputs, PairInput
from ists.systems.network.placing import differences
from ists.systems.network.runtime import in_turns

Read = Callable[[Iterable[PairInput]], Iterator[Outputs]]
# The similarity, and the judgement of a network that has one.
Judge = Callable[[Outputs], tuple[float, Judgement | None]]


class NetworkAligner:
    def __init__(self, model: ModelFile, read: Read, judge: Judge) -> None:
        self.name = model.name
        self._decoder = Decoder(**model.settings["decoder"])
        self._read, self._judge = read, judge

    def read(self, pair: Pair) -> Outputs:
        """The network's outputs for the pair, in the order given."""
        return next(self._read([(pair.a, pair.b, pair.context)]))

    def align(self, pairs: Iterable[Pair]) -> Iterator[Alignment]:
        """Reads up to some hundred pairs ahead. A `PairError` is raised in its pair's turn."""
        return in_one_order(self.align_ordered, pairs)

    def align_ordered(self, pairs: Iterable[Pair]) -> Iterator[Alignment]:
        given, kept = tee(pairs)
        outputs = self._read((pair.a, pair.b, pair.context) for pair in given)
        return in_turns(map(self._decode, outputs, kept))

    def _decode(self, outputs: Outputs, pair: Pair) -> Alignment:
        a, b = outputs.a, outputs.b
        similarity, judgement = self._judge(outputs)
        if a.tokens == b.tokens and pair.a.chunks == pair.b.chunks:
            b = replace(b, chunks=a.chunks)  # no order to go by, so the result is symmetric
            judgement = judgement and replace(judgement, b=judgement.a)
            return identical(Alignment(pair.id, a, b, (), judgement=judgement))
        links = self._decoder.links(outputs.classes, a.chunks or (), b.chunks or ())
        if judgement is None:
            return Alignment(
                pair.id, a, b, links, MAX_SCORE if a.tokens == b.tokens else similarity
            )
        findings = differences(outputs, links, judgement.verdict, similarity)
        return Alignment(pair.id, a, b, links, similarity, findings, judgement)
