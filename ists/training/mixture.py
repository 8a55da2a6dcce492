"""Which examples the networks learn from besides the gold links, and how many of each source."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from math import ceil
from typing import Any, TypeVar

from ists.alignment import Alignment, Sentence
from ists.evaluation.edit_sets import CHANGED, KEPT
from ists.evaluation.judged_sets import SOUND, GradedAnswer, JudgedPair
from ists.progress import track
from ists.text.annotators import Annotator
from ists.training.examples.drawing import drawn
from ists.training.examples.example import SAME, Example, example_of
from ists.training.examples.judged import graded_example, judged_example, scored_example
from ists.training.examples.neighbours import NEIGHBOURS, neighbours
from ists.training.examples.text import Passage, sentence_of, sentences_of, wordnet_examples
from ists.training.real_edits import substitution_example, summary_examples
from ists.training.synthetic import answers, moves, recipes
from ists.training.synthetic.changes import Stock
from ists.training.synthetic.edits import Parse
from ists.training.synthetic.frames import Inventor, deed_of, questions
from ists.training.synthetic.opposites import opposed
from ists.training.synthetic.settings import in_settings

T = TypeVar("T")

# The examples of each source at an effort of 1, in each draw: the large network's, and those with
# which the small one starts and finishes.
COUNTS = {
    "summedits": (3000, 4000, 1500),
    f"swords/{KEPT}": (2500, 4000, 1200),
    f"swords/{CHANGED}": (2500, 4000, 1200),
    f"demetr/{SOUND}": (700, 2400, 800),
    "demetr": (2200, 4500, 1500),
    "paws": (6000, 12800, 4000),
    "entailment": (2500, 20000, 7000),
    "sts": (6000, 12000, 3500),
    "written": (300, 900, 200),
    "scientsbank": (4500, 7000, 2500),
    "saf": (250, 250, 60),
    "nq301": (1200, 2000, 600),
    "edited": (10000, 36000, 14000),
    "damaged": (2200, 6000, 5000),
    "facts": (1200, 3000, 800),
    "questions": (200, 600, 200),
    "asked": (1500, 3000, 2500),
    "defined": (900, 1500, 500),
    "listed": (400, 800, 300),
    "labelled": (400, 800, 300),
    "opposed": (0, 0, 3000),
    "exchanged": (0, 0, 1500),
    NEIGHBOURS: (0, 7000, 3000),
}
_LONGEST, _LONGEST_INFERENCE, _LONGEST_TO_EDIT = 200, 50, 18
# Many answer keys come without their question.
_WITHOUT_QUESTION = 0.25
_TRIES = 8


@dataclass(frozen=True)
class Material:
    gold: Sequence[Alignment]
    judged: Sequence[JudgedPair]
    graded: Sequence[GradedAnswer]
    scored: Sequence[Alignment]
    written: Sequence[tuple[str, str]]  # model-written paraphrases


@dataclass(frozen=True)
class Mixer:
    annotator: Annotator
    wordnet: Any
    effort: float
    draw: int  # the column of `COUNTS`
    rng: random.Random

    def examples(self, material: Material) -> list[Example]:
        """An example that is to be seen twice is there twice."""
        pools = self._real(material)
        real = [
            x for source, pool in pools.items() for x in drawn(pool, self._count(source), self.rng)
        ]
        real = [
            replace(x, context=None) if self.rng.random() < _WITHOUT_QUESTION else x for x in real
        ]
        both = [x for x in (*real, *self._synthetic(pools)) if x.a.tokens and x.b.tokens]
        paired = neighbours(material.gold, self._count(NEIGHBOURS), self.rng)
        return [*in_settings(both, self.rng), *paired]

    def _count(self, source: str) -> int:
        return ceil(COUNTS[source][self.draw] * self.effort)

    def _some(self, items: Sequence[T], count: float) -> list[T]:
        return self.rng.sample(items, min(len(items), max(1, round(count))))

    def _parsed(self, passages: Sequence[Passage]) -> list[Parse]:
        sentences = self.annotator.annotate(passage.sentence for passage in passages)
        return [
            Parse(sentence.words or (), passage.sense, self.wordnet, self.rng)
            for passage, sentence in zip(
                passages, track(sentences, "Parsing", len(passages)), strict=True
            )
        ]

    def _real(self, material: Material) -> dict[str, list[Example]]:
        corpora = defaultdict(list)
        for pair in material.judged:
            corpora[pair.corpus].append(pair)
        inferences = self._some(corpora["entailment"], 8 * self._count("entailment"))
        examples = [
            *map(judged_example, (*corpora["demetr"], *corpora["paws"])),
            *(x for x in map(judged_example, inferences) if x.words <= _LONGEST_INFERENCE),
            *(x for _ in range(3) for x in summary_examples(corpora["summedits"], self.rng)),
            *self._substitutions(corpora["swords"]),
            *map(graded_example, filter(_follows_from_reference, material.graded)),
            *(scored_example(pair) for pair in material.scored if pair.similarity is not None),
            *(
                example_of("written", SAME, sentence_of(a), sentence_of(b))
                for a, b in material.written
            ),
        ]
        pools = defaultdict(list)
        for x in examples:
            if x.a.tokens and x.b.tokens and x.words <= _LONGEST:
                pools[x.source if x.source in COUNTS else x.source.partition("/")[0]].append(x)
        return pools

    def _substitutions(self, pairs: Sequence[JudgedPair]) -> Iterator[Example]:
        pairs = self._some(pairs, 6 * self._count(f"swords/{KEPT}"))
        texts = list(dict.fromkeys(pair.a for pair in pairs))
        parses = dict(
            zip(texts, self._parsed([Passage(sentence_of(x)) for x in texts]), strict=True)
        )
        return filter(None, (substitution_example(pair, parses[pair.a]) for pair in pairs))

    def _synthetic(self, pools: dict[str, list[Example]]) -> Iterator[Example]:
        rng, parses = self.rng, self._to_edit(pools)
        paraphrases = [
            x
            for source in ("written", f"demetr/{SOUND}", "paws", "sts", "entailment", "summedits")
            for x in self._some(
                [x for x in pools[source] if x.changed is False and x.words <= 60],
                self._count("damaged") / 3,
            )
        ]
        originals = self._parsed([Passage(x.b) for x in paraphrases])
        stock = Stock([*parses, *originals])
        yield from recipes.edited_examples(parses, stock, self._count("edited"), rng)
        damaged = map(recipes.damaged_paraphrase, paraphrases, originals, [stock] * len(originals))
        yield from self._some([x for x in damaged if x], self._count("damaged"))
        makers: dict[str, Callable[[], Example | None]] = {
            "facts": lambda: moves.reworded_facts(stock, rng),
            "asked": lambda: answers.asked(rng.choice(parses), stock),
            "defined": lambda: answers.defined(rng.choice(parses)),
            "listed": lambda: answers.listed(stock, rng),
            "labelled": lambda: answers.labelled(stock, rng),
            "opposed": lambda: recipes.drilled(opposed, rng.choice(parses)),
            "exchanged": lambda: recipes.drilled(recipes.exchanged, rng.choice(parses)),
        }
        for source, make in makers.items():
            tried = (make() for _ in range(_TRIES * self._count(source)))
            yield from islice(filter(None, tried), self._count(source))
        deeds = [deed for parse in parses if (deed := deed_of(parse))]
        yield from questions(self._some(deeds, self._count("questions")), rng)

    def _to_edit(self, pools: dict[str, list[Example]]) -> list[Parse]:
        """Short sentences of as many kinds as the material has."""
        count = self._count("edited")
        shares = {"entailment": 0.4, "sts": 0.25, "paws": 0.1, "scientsbank": 0.03, "saf": 0.03}
        shares |= {"summedits": 0.03, "demetr": 0.05}
        passages = wordnet_examples(self.wordnet, max(1, count // 5), self.rng)
        for source, share in shares.items():
            texts = (side for x in pools[source] for side in (x.a, x.b))
            passages += map(Passage, self._some(_short_sentences(texts), share * count))
        everyday = _short_sentences(side for x in pools["written"] for side in (x.a, x.b))
        parses = self._parsed(passages) + 3 * self._parsed(
            [Passage(x) for x in self._some(everyday, count / 20)]
        )
        words = (w for parse in parses for w in parse.words if w.tag[:2] in ("NN", "VB", "JJ"))
        seen = sorted({w.text if w.tag == "NNP" else w.lemma for w in words if w.text.isalpha()})
        inventor = Inventor(self.wordnet, seen, self.rng)
        return parses + self._parsed([inventor.passage() for _ in range(count // 8)])


def _short_sentences(texts: Iterable[Sentence]) -> list[Sentence]:
    sentences = dict.fromkeys(x for text in dict.fromkeys(texts) for x in sentences_of(text.text))
    return [x for x in sentences if 4 <= len(x.tokens) <= _LONGEST_TO_EDIT]


def _follows_from_reference(graded: GradedAnswer) -> bool:
    """NQ301's judges also accepted other true answers, which only knowledge of the world tells."""
    if graded.corpus != "nq301" or not graded.mark:
        return True
    answer, reference = (
        {token.lower()[:4] for token in sentence_of(text).tokens if token.isalnum()}
        - {"the", "of", "in"}
        for text in (graded.answer, graded.reference)
    )
    return not answer.isdisjoint(reference)
