"""The runs of the study. A new system needs one line in `SYSTEMS`."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations

from ists.study.fetch.corpora import CorpusSource
from ists.study.runs import (
    CHUNKER_VARIANTS,
    GOLD,
    PAPER_FEATURES,
    PAPER_THRESHOLDS,
    POOLED,
    SYSTEM,
    UNROUNDED,
    Run,
)
from ists.systems.model_file import shipped_models

Grid = Callable[[str, CorpusSource], Iterator[Run]]
TRACKS = (GOLD, SYSTEM)


def untrained(system: str, corpus: CorpusSource) -> Iterator[Run]:
    """Every test set, on both tracks."""
    return (Run(system, c, "", "", domain) for domain in corpus.domains("test") for c in TRACKS)


def pooled(system: str, corpus: CorpusSource) -> Iterator[Run]:
    """Every test set on both tracks, for one model trained on all domains."""
    return (replace(run, train_domain=POOLED) for run in untrained(system, corpus))


def joint(system: str, corpus: CorpusSource) -> Iterator[Run]:
    """Tables 2 and 3 of the first paper. Table 2 is also run on system chunks, and with only
    the paper's features."""
    domains = [domain for domain in corpus.domains() if domain in corpus.domains("test")]
    with_sentences = [domain for domain in domains if corpus.sentence_file(domain)]
    for domain in domains:
        for sentences in ("", domain) if domain in with_sentences else ("",):
            yield from (Run(system, chunks, domain, sentences, domain) for chunks in TRACKS)
            yield Run(system, GOLD, domain, sentences, domain, UNROUNDED)
            if domain in with_sentences:
                yield Run(system, GOLD, domain, sentences, domain, PAPER_FEATURES)
    for train, other in permutations(with_sentences[:2], 2):
        for sentences, test in ((other, train), ("", other), (other, other)):
            yield Run(system, GOLD, train, sentences, test)


def multichunk(system: str, corpus: CorpusSource) -> Iterator[Run]:
    for run in pooled(system, corpus):
        yield run
        variants = [PAPER_THRESHOLDS] if run.chunks == GOLD else CHUNKER_VARIANTS
        yield from (replace(run, variant=variant) for variant in variants)


SYSTEMS: dict[str, Grid] = {
    "baseline": untrained,
    "joint": joint,
    "multichunk": multichunk,
    "neural": pooled,
    "deep": pooled,
}


def study(
    corpus: CorpusSource,
    systems: Sequence[str],
    seeds: Mapping[str, Sequence[int]],
    defaults: Collection[str],
) -> list[Run]:
    """Every run, less the variants that flags have made the `defaults`.

    `seeds` are by variant, for the systems trained here. Any other variant has the first of the
    default configuration's.
    """
    runs = []
    for run in (run for system in systems for run in SYSTEMS[system](system, corpus)):
        if run.variant in defaults:
            continue
        if not run.train_domain or run.system in shipped_models():
            runs.append(run)
        else:
            runs += [replace(run, seed=seed) for seed in seeds.get(run.variant, seeds[""][:1])]
    return runs
