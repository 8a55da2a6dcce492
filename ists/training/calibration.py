"""Finishing an exported model: its decoder and scales, set on pairs that no training has seen."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ists.alignment import Alignment
from ists.progress import track
from ists.systems import is_reversed
from ists.systems.deep import network as deep
from ists.systems.model_file import write_model_file
from ists.systems.neural import network as neural
from ists.systems.neural.opinion import Opinion
from ists.systems.neural.packing import Texts
from ists.systems.neural.runtime import in_threads
from ists.training.decoders import fitted_decoder
from ists.training.examples.example import Example
from ists.training.scales import fitted_scales

Read = Callable[[Iterable[Texts]], Iterator[Opinion]]


def finish_model(
    folder: Path,
    system: str,
    gold: Sequence[Alignment],
    examples: Sequence[Example],
    build: Mapping[str, Any],
) -> dict[str, Any]:
    """Write `model.json`, with the record of its `build`, and return what was fitted."""
    read, version = _reader(folder, system)

    def opinions(texts: Sequence[Texts]) -> list[Opinion]:
        return list(track(read(texts), "Reading", len(texts), "pair"))

    gold = [x.mirrored() if is_reversed(x.a, x.b) else x for x in gold]
    examples = [x.mirrored() if is_reversed(x.a, x.b) else x for x in examples]
    scales = fitted_scales(examples, opinions([(x.a, x.b, x.context) for x in examples]), system)
    fitted = {"decoder": asdict(fitted_decoder(opinions, gold)), "scales": asdict(scales)}
    write_model_file(folder, system, {}, {"graph_version": version, **fitted, "build": build})
    return fitted


def _reader(folder: Path, system: str) -> tuple[Read, int]:
    if system == "deep":
        both = deep.Network(folder)
        return lambda texts: in_threads(lambda x: both.read(*x), texts), deep.GRAPH_VERSION
    small = neural.Network(folder)
    return lambda texts: (x.opinion for x in small.read(texts) if x.opinion), neural.GRAPH_VERSION
