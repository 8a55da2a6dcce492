"""The multi-chunk aligner's five modules in a row, and its model folder."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

from ists.alignment import Alignment, Pair
from ists.study.lexicon import load_lexicon
from ists.systems.model_file import read_model_file
from ists.systems.multichunk.chunk_aligner import ChunkedPair, Thresholds
from ists.systems.multichunk.classifier import Classifier, load_classifier
from ists.systems.multichunk.reasoning import Reasoning, reason_about
from ists.systems.multichunk.token_aligner import align_tokens
from ists.systems.multichunk.word_similarity import word_similarity
from ists.systems.preparation import Preparation, load_preparation
from ists.text.word_classes import words_of

_CLASSIFIER = "classifier.json"


def save_model(
    folder: Path, classifier: Classifier, thresholds: Thresholds, preparation: Preparation
) -> None:
    folder.mkdir()
    classifier.save(folder / _CLASSIFIER)
    preparation.finish_model(folder, "multichunk", thresholds=asdict(thresholds))


class MultichunkAligner:
    def __init__(self, folder: Path) -> None:
        file = read_model_file(folder)
        self.name, self._preparation = file.name, load_preparation(folder, file)
        self.thresholds = Thresholds(**file.settings["thresholds"])
        self.classifier = load_classifier(folder / _CLASSIFIER)
        self._similar = word_similarity(load_lexicon(self._preparation.lexicon))

    def align(self, pairs: Iterable[Pair]) -> Iterator[Alignment]:
        for batch in self._preparation.batches(pairs):
            yield from (self.reason(pair).alignment for pair in batch)

    def reason(self, pair: Pair) -> Reasoning:
        """Each decision that is made for a pair, which must be annotated and chunked."""
        tokens = align_tokens(words_of(pair.a), words_of(pair.b), self._similar)
        chunked = ChunkedPair(pair, tokens, self._similar)
        return reason_about(chunked, self.thresholds, self.classifier)
