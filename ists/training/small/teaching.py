"""A finished `deep` model as the teacher of `neural`."""

from collections.abc import Sequence
from pathlib import Path

from ists.progress import track
from ists.systems import is_reversed
from ists.systems.deep.network import Network
from ists.systems.model_file import read_model_file
from ists.systems.neural import network as neural
from ists.systems.neural.runtime import in_threads
from ists.systems.neural.verdicts import Scales
from ists.training.examples.example import Example, judged_example
from ists.training.examples.judged import Lesson
from ists.training.scales import fitted_scales


def taught_by(folder: Path, examples: Sequence[Example]) -> list[Example]:
    """All that the model says of each pair, as targets."""
    network, scales = Network(folder), _scales(folder)
    opinions = in_threads(lambda x: network.read(x.a, x.b), examples)
    return [
        judged_example(x._replace(similarity=scales.weigh(x)[0]))
        for x in track(opinions, "Labelling", len(examples), "pair")
    ]


def scales_of_student(folder: Path, lessons: Sequence[Lesson], teacher: Path) -> Scales:
    """For an exported `neural` network. No training has seen the lessons."""
    ordered = [x.mirrored() if is_reversed(x.a, x.b) else x for x in lessons]
    verdicts = neural.Network(folder).read((x.a, x.b) for x in ordered)
    return fitted_scales(ordered, [x.opinion for x in verdicts if x.opinion], _scales(teacher))


def _scales(folder: Path) -> Scales:
    return Scales(**read_model_file(folder).settings["scales"])
