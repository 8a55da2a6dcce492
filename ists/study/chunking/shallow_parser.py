"""A shallow parser: a CRF over tokens and Penn tags, trained on CoNLL-2000."""

from collections.abc import Iterable, Sequence

from ists.alignment import Chunk, Sentence
from ists.study.chunking.crf import Crf, TokenFeatures, train_crf
from ists.text.word_classes import lower_form, words_of

RULE = "shallow_parser"

ConllRows = Sequence[tuple[str, str, str]]  # a sentence, as (token, Penn tag, chunk tag)

# Training time grows with the square of the labels, and the others are 0.1% of the chunks.
_LABELS = ("NP", "VP", "PP", "ADJP", "ADVP", "SBAR", "PRT")
_CONLL_TAGS = {"-LRB-": "(", "-RRB-": ")", "HYPH": ":", "NFP": ":", "ADD": "NN", "AFX": "JJ"}


def train_shallow_parser(sentences: Iterable[ConllRows]) -> Crf:
    examples = (
        (_row_features(rows), [label if label[2:] in _LABELS else "O" for _, _, label in rows])
        for rows in sentences
    )
    return train_crf(examples, l1=0.0, l2=0.5, iterations=45, least_count=2)


def parse(crf: Crf, sentence: Sentence) -> tuple[Chunk, ...]:
    """Chunks as CoNLL-2000 has them, which leaves punctuation and conjunctions outside."""
    words = words_of(sentence)
    tags = [_CONLL_TAGS.get(word.tag, word.tag) for word in words]
    return chunks_from_tags(crf.tag(_features([lower_form(word) for word in words], tags)))


def f1_on(crf: Crf, sentences: Iterable[ConllRows]) -> float:
    """CoNLL-2000's measure: a chunk is right when its ends and its label are."""
    right = total = 0
    for rows in sentences:
        gold = set(chunks_from_tags([label for _, _, label in rows]))
        predicted = set(chunks_from_tags(crf.tag(_row_features(rows))))
        right, total = right + len(gold & predicted), total + len(gold) + len(predicted)
    return 2 * right / total


def chunks_from_tags(tags: Sequence[str]) -> tuple[Chunk, ...]:
    """From `B-NP`, `I-NP` and `O`. An `I-` that continues nothing starts a chunk."""
    chunks: list[Chunk] = []
    for i, tag in enumerate(tags):
        if tag == "O":
            continue
        continues = tag[0] == "I" and i > 0 and tags[i - 1][2:] == tag[2:]
        chunks.append(Chunk(chunks.pop().start if continues else i, i + 1, tag[2:], RULE))
    return tuple(chunks)


def _row_features(rows: ConllRows) -> TokenFeatures:
    return _features([token.lower() for token, _, _ in rows], [tag for _, tag, _ in rows])


def _features(tokens: list[str], tags: list[str]) -> TokenFeatures:
    w, t = ["^", "^", *tokens, "$", "$"], ["^", "^", *tags, "$$", "$$"]
    return [
        [
            f"w={w[i]}",
            f"w-1={w[i - 1]}",
            f"w+1={w[i + 1]}",
            f"t={t[i]}",
            f"t-1,t={t[i - 1]} {t[i]}",
            f"t,t+1={t[i]} {t[i + 1]}",
            f"t-2,t-1={t[i - 2]} {t[i - 1]}",
            f"t+1,t+2={t[i + 1]} {t[i + 2]}",
            f"t-1,t,t+1={t[i - 1]} {t[i]} {t[i + 1]}",
            f"w,t+1={w[i]} {t[i + 1]}",
            f"w-1,t={w[i - 1]} {t[i]}",
        ]
        for i in range(2, len(w) - 2)
    ]
