"""The pairs that everything is measured on, and how many of them."""

import csv
import random
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ists.alignment import Alignment
from ists.errors import ResourceError
from ists.study.corpus import wa_name
from ists.study.fetch.corpora import SAMPLE, SEMEVAL, CorpusSource
from ists.study.formats.sentence_files import ScoredPair, read_sts
from ists.study.formats.wa import read_wa

_OUT_OF_DOMAIN = ("answers-forums", "belief")


@dataclass(frozen=True)
class Sizes:
    pairs: int | None  # None for all
    subset: int  # for the slow peers
    singles: int
    rounds: int
    batch: tuple[int, int]
    shard: int
    solver_pairs: int
    epochs: int


FULL = Sizes(None, 128, 30, 3, (10_000, 100_000), 5000, 100, 3)
QUICK = Sizes(16, 4, 2, 1, (20, 200), 20, 10, 1)


@dataclass(frozen=True)
class Workload:
    corpus: CorpusSource
    sizes: Sizes
    model: str
    test: list[Alignment]  # shuffled, so that any first few are a fair sample of the domains
    spare: list[Alignment]  # training pairs, for warming up and for timing one pair
    scored: dict[str, list[ScoredPair]]

    @classmethod
    def load(cls, sizes: Sizes, model: str) -> "Workload":
        try:
            return cls.of(CorpusSource(SEMEVAL), sizes, model)
        except ResourceError as error:
            print(f"{error}\nUsing the sample corpus, which is not a benchmark.", file=sys.stderr)
            return cls.of(CorpusSource(SAMPLE), sizes, model)

    @classmethod
    def of(cls, corpus: CorpusSource, sizes: Sizes, model: str) -> "Workload":
        def shuffled(split: str) -> list[Alignment]:
            paths = (corpus.path(wa_name(domain, split)) for domain in corpus.domains(split))
            pairs = [pair for path in paths for pair in read_wa(path)]
            random.Random(0).shuffle(pairs)
            return pairs

        scored = {
            domain: [pair for pair in read_sts(corpus.path(name)) if pair.score is not None]
            for domain in _OUT_OF_DOMAIN
            for name in corpus.sts_files(domain)
        }
        scored = {domain: pairs[: sizes.pairs] for domain, pairs in scored.items()}
        return cls(corpus, sizes, model, shuffled("test")[: sizes.pairs], shuffled("train"), scored)


def write_table(path: Path, pairs: Iterable[tuple[str, str]]) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["a", "b"])
        writer.writerows(pairs)
    return path


def texts(pairs: list[Alignment]) -> list[tuple[str, str]]:
    return [(pair.a.text, pair.b.text) for pair in pairs]
