"""Two pretrained models add rewordings, changes, questions and answers to the families of text."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations
from typing import TypeVar

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from ists.progress import track
from ists.study.evaluation.judged_sets import UNDAMAGED
from ists.study.evaluation.written import written_families, written_quizzes
from ists.training.batches import training_device
from ists.training.examples import Example, sample
from ists.training.fitting import Losses, LossHistory, fit, mixed_precision, pieces_per_batch
from ists.training.gathering import QUIZ, TextFamily, untokenised
from ists.training.mixture import Corpora
from ists.training.pretrained import load_pretrained

T = TypeVar("T")

Job = tuple[str, list[str]]  # a prompt, and the list that gets what is written for it

# T5 has no pieces for these.
_PLAIN_MARKS = str.maketrans("“”‘’–—", "\"\"''--")
_LONGEST = 110  # pieces in a text that is learnt from or refilled
_LONGEST_PROMPT = 80
_CANDIDATES = 12  # each new piece is drawn from the likeliest so many
# How often a family of each source is reworded, and refilled, if not as usual.
_REWORDINGS = {"written": 8, "translation": 0, "revision": 1, "inference": 1}
_REFILLS = {"written": 24, "translation": 5, "revision": 2, QUIZ: 1}


def corpus_families(corpora: Corpora) -> Iterator[TextFamily]:
    """The texts of the labelled data, without their labels."""
    for family in written_families("fit"):
        changed = family.changed_texts
        yield TextFamily("written", list(family.wordings), family.context, changed=changed)
    classes: dict[tuple[str, str], list[str]] = defaultdict(list)
    for quiz in written_quizzes("fit"):
        classes[quiz.question, quiz.reference] += [answer.text for answer in quiz.answers]
    for graded in corpora.graded:
        classes[graded.question, graded.reference].append(graded.answer)
    for (question, reference), answers in classes.items():
        yield TextFamily(QUIZ, [reference], question, list(filter(None, answers)), marked=True)
    sides = (side for pair in (*corpora.gold, *corpora.scored) for side in (pair.a, pair.b))
    for text in dict.fromkeys(untokenised(side.text) for side in sides):
        yield TextFamily("task", [text])
    for premise in dict.fromkeys(pair.a for pair in corpora.pairs_of("entailment")):
        yield TextFamily("inference", [premise])


def rewriter_examples(
    families: Sequence[TextFamily], corpora: Corpora, edits: Sequence[Example], rng: random.Random
) -> Iterator[tuple[str, str]]:
    """Prompts, each with a text that answers it."""
    for family in families:
        first, *others = family.texts
        is_split = family.source == "encyclopedia" and rng.random() < 0.2
        if others and (family.source == "translation" or is_split):
            yield f"reword: {rng.choice(others)}", first
        elif family.source == "written":
            yield from 2 * [(f"reword: {a}", b) for a, b in permutations(family.texts, 2)]
            yield from 2 * [(f"change: {a}", b) for a in family.texts for b in family.changed]
        elif family.source == QUIZ and family.context and not family.answers:
            yield f"ask: {first}", family.context
    for pair in corpora.pairs_of("demetr"):
        if pair.label != UNDAMAGED:
            yield f"change: {pair.undamaged}", pair.b
    for edit in edits:
        if edit.source.startswith(("summedits", "paws")) and edit.changed is not None:
            task = "change" if edit.changed else "reword"
            yield f"{task}: {untokenised(edit.a.text)}", untokenised(edit.b.text)
    for graded in corpora.graded:
        if graded.corpus == "scientsbank":
            yield _answering(graded.question, graded.reference, graded.mark == 1), graded.answer
    for quiz in 3 * written_quizzes("fit"):
        for answer in quiz.answers:
            yield _answering(quiz.question, quiz.reference, answer.mark == 1), answer.text
        if quiz.reference.count(" ") > 4:
            yield f"ask: {quiz.reference}", quiz.question


class Rewriter:
    """A T5 model that learns to follow the prompts, and then writes by sampling."""

    def __init__(self, name: str, effort: float, rng: random.Random) -> None:
        self._tokenizer, model = load_pretrained(name, "AutoModelForSeq2SeqLM")
        self._model, self._effort, self._rng = model.to(training_device()), effort, rng

    def learn(self, examples: Sequence[tuple[str, str]]) -> LossHistory:
        sides = zip(*sample(examples, 120_000 * self._effort, self._rng), strict=True)
        encoded = zip(*map(self._pieces, sides), strict=True)
        pairs = [pair for pair in encoded if all(0 < len(x) <= _LONGEST for x in pair)]

        def losses_of(group: list[tuple[list[int], ...]]) -> Losses:
            prompts = _padded([pair[0] for pair in group], self._tokenizer.pad_token_id)
            wanted = _padded([pair[1] for pair in group], -100)  # transformers ignores that
            present = prompts != self._tokenizer.pad_token_id
            return {"text": self._model(prompts, present, labels=wanted).loss}

        size = pieces_per_batch(9_000, self._effort)
        steps = _length_buckets(pairs, size, lambda pair: max(map(len, pair)), self._rng)
        return fit([(self._model.parameters(), 4e-4)], steps, losses_of, "Rewriter")

    def add_to(self, families: list[TextFamily]) -> None:
        """New quizzes about the facts, answers to all quizzes, and rewordings and changes."""
        rng, prose = self._rng, [x for x in families if x.source != QUIZ]
        facts = [x.texts[0] for x in prose if x.source in ("textbook", "medical")]
        questions: dict[str, list[str]] = {x: [] for x in facts if 7 <= x.count(" ") <= 28}
        self._write([(f"ask: {fact}", asked) for fact, asked in questions.items()], 22_000, 30)
        families += [TextFamily(QUIZ, [x], asked[0]) for x, asked in questions.items() if asked]
        answers = [
            (_answering(quiz.context or "", quiz.texts[0], is_right), quiz.answers)
            for quiz in families
            if quiz.source == QUIZ
            for is_right in (True, True, False) * (6 if quiz.marked else 2)
        ]
        self._write(answers, 260_000, 30)
        reworded = [x for x in prose for _ in range(_REWORDINGS.get(x.source, 2))]
        self._write([(f"reword: {rng.choice(x.texts)}", x.texts) for x in reworded], 330_000)
        changed = [x for x in prose for _ in range(8 if x.source == "written" else 1)]
        self._write([(f"change: {rng.choice(x.texts)}", x.changed) for x in changed], 160_000)

    def _write(self, jobs: Sequence[Job], most: int, longest: int | None = None) -> None:
        """A text that has not ended after `longest` pieces, or its prompt's length, is dropped."""
        tokenizer, jobs = self._tokenizer, sample(jobs, most * self._effort, self._rng)
        encoded = zip(self._pieces([job[0] for job in jobs]), jobs, strict=True)
        rows = [(pieces, job[1]) for pieces, job in encoded if 0 < len(pieces) <= _LONGEST_PROMPT]
        size = pieces_per_batch(110_000, self._effort)
        buckets = _length_buckets(rows, size, lambda row: len(row[0]) + 8, self._rng)
        for group in track(buckets, "Writing"):
            prompts = _padded([pieces for pieces, _ in group], tokenizer.pad_token_id)
            with mixed_precision():
                written = self._model.generate(
                    input_ids=prompts,
                    attention_mask=prompts != tokenizer.pad_token_id,
                    do_sample=True,
                    top_k=_CANDIDATES,
                    temperature=0.9,
                    max_new_tokens=longest or int(prompts.shape[1] * 1.15) + 4,
                )
            for (_, texts), pieces in zip(group, written.tolist(), strict=True):
                text = tokenizer.decode(pieces, skip_special_tokens=True).strip()
                if text and tokenizer.eos_token_id in pieces:
                    texts.append(text)

    def _pieces(self, texts: Sequence[str]) -> list[list[int]]:
        """No pieces for a text with a character that the model can't read or write."""
        plain = [text.translate(_PLAIN_MARKS) for text in texts]
        encoded = self._tokenizer(plain)["input_ids"] if plain else []
        return [[] if self._tokenizer.unk_token_id in pieces else pieces for pieces in encoded]


@torch.no_grad()
def refill(families: Sequence[TextFamily], name: str, effort: float, rng: random.Random) -> None:
    """A RoBERTa model puts another word for a masked word or two, or into a gap."""
    tokenizer, model = load_pretrained(name, "AutoModelForMaskedLM")
    model.to(device := training_device())
    # A piece that opens a word has this letter for its space.
    pieces = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    words = [x[1:] if re.fullmatch("Ġ[A-Za-z0-9]+", x) else "" for x in pieces]
    barred = torch.tensor([not word for word in words], device=device)
    rows = []
    jobs = [x for x in families for _ in range(_REFILLS.get(x.source, 3))]
    for family in sample(jobs, 800_000 * effort, rng):
        number = rng.randrange(len(family.texts))
        before, old, after = _with_gap(family.texts[number], rng)
        masked = tokenizer(f" {before}".rstrip() + tokenizer.mask_token + after)["input_ids"]
        if len(masked) <= _LONGEST:
            rows.append((masked, family, number, before, old, after))
    size = pieces_per_batch(30_000, effort)
    for group in track(_length_buckets(rows, size, lambda row: len(row[0]), rng), "Refilling"):
        masked = _padded([row[0] for row in group], tokenizer.pad_token_id)
        gaps = (masked == tokenizer.mask_token_id).int().argmax(1)
        with mixed_precision():
            logits = model(masked, masked != tokenizer.pad_token_id).logits[range(len(gaps)), gaps]
        best = logits.float().masked_fill(barred, -1e4).topk(_CANDIDATES)
        # Two are drawn, in case the first is the word that was there.
        drawn = best.indices.gather(1, (best.values / 1.4).softmax(1).multinomial(2)).tolist()
        for (_, family, number, before, old, after), both in zip(group, drawn, strict=True):
            new = words[both[words[both[0]].lower() == old.lower()]]
            family.refilled.append((number, f"{before}{new}{after}"))


def _with_gap(text: str, rng: random.Random) -> tuple[str, str, str]:
    """The text before a gap, the words that were in it, and the text after it."""
    spans = [word.span() for word in re.finditer(r"\w+", text)] or [(0, len(text))]
    weights = [1.0 if end - start > 3 else 0.3 for start, end in spans]
    (first,) = rng.choices(range(len(spans)), weights)
    (count,) = rng.choices((0, 1, 2), (0.13, 0.77, 0.1))
    start = spans[first][0]
    if not count:
        return text[:start], "", f" {text[start:]}"
    end = spans[first : first + count][-1][1]
    return text[:start], text[start:end], text[end:]


def _answering(question: str, reference: str, is_right: bool) -> str:
    return f"answer {'right' if is_right else 'wrong'}: {question} Key: {reference}"


def _length_buckets(
    rows: Sequence[T], pieces: int, length: Callable[[T], int], rng: random.Random
) -> list[list[T]]:
    """Shuffled groups of like length, each of up to so many pieces."""
    groups: list[list[T]] = []
    for row in sorted(rows, key=length):
        if not groups or (len(groups[-1]) + 1) * length(row) > pieces:
            groups.append([])
        groups[-1].append(row)
    return rng.sample(groups, len(groups))


def _padded(rows: Sequence[Sequence[int]], filler: int) -> Tensor:
    return pad_sequence(list(map(torch.tensor, rows)), True, filler).to(training_device())
