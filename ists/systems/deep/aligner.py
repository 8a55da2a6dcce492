"""The `deep` aligner: what its two networks say, decoded."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ists.alignment import Alignment, Pair
from ists.systems import in_one_order
from ists.systems.deep.network import GRAPH_VERSION, Network
from ists.systems.neural.aligner import decoded
from ists.systems.neural.decoding import Decoder
from ists.systems.neural.runtime import in_threads, network_model
from ists.systems.neural.verdicts import Scales


class DeepAligner:
    def __init__(self, folder: Path) -> None:
        model = network_model(folder, GRAPH_VERSION)
        self.name = model.name
        self._decoder = Decoder(**model.settings["decoder"])
        self._scales = Scales(**model.settings["scales"])
        self._network = Network(folder)

    def align(self, pairs: Iterable[Pair]) -> Iterator[Alignment]:
        """Reads a few pairs ahead. A `PairError` is raised in its pair's turn."""
        return in_one_order(self.align_ordered, pairs)

    def align_ordered(self, pairs: Iterable[Pair]) -> Iterator[Alignment]:
        read = in_threads(
            lambda pair: (pair.id, self._network.read(pair.a, pair.b, pair.context)), pairs
        )
        return (decoded(*said, self._decoder, self._scales) for said in read)
