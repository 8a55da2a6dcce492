"""Write the derived word lists: `python -m ists.training.word_lists FOLDER`.

They ship in `ists/data`, so that nothing needs WordNet at run time.
"""

import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

from ists.study.fetch.language import wordnet_reader
from ists.text.word_lists import stem

_WORDNET = (
    "# Derived by ists.training.word_lists from WordNet 3.0, Copyright 2006 by Princeton\n"
    "# University. All rights reserved. Its licence is in wordnet_licence.txt.\n"
)
_BERT = "# Derived by ists.training.word_lists from BERT's vocabulary: see model_licence.txt.\n"
_COMMON_SENSES = 3
_BERT_TOKENIZER = "sentence-transformers/all-MiniLM-L6-v2"
_COMMON_PIECES = 20_000  # of BERT's 30,522, which are in order of frequency


def write_lists(wordnet: Any, folder: Path) -> None:
    synonyms: dict[str, set[str]] = defaultdict(set)
    uses: dict[str, list[int]] = defaultdict(lambda: [0, 0])  # otherwise, and as a verb
    # Lemma.count() raises in NLTK 3.10, so its file is read here.
    with wordnet.open("cntlist.rev") as lines:
        counts = {key: int(count) for key, _, count in map(str.split, lines)}
    for synset in wordnet.all_synsets():
        lemmas = [lemma for lemma in synset.lemmas() if _is_plain(lemma.name())]
        common = {lemma.name() for lemma in lemmas if _is_common(wordnet, lemma)}
        for lemma in lemmas:
            word = lemma.name()
            uses[word][synset.pos() == "v"] += 1 + 3 * counts.get(lemma.key(), 0)
            if word in common:
                synonyms[word] |= common - {word}
    rows = [f"{word}\t{' '.join(sorted(rest))}" for word, rest in sorted(synonyms.items()) if rest]
    _write(folder / "wordnet_synonyms.tsv", rows)
    _write(folder / "wordnet_other_words.txt", sorted(w for w in uses if not synonyms[w]))
    _write(folder / "wordnet_verbs.txt", sorted(w for w, n in uses.items() if n[1] > n[0]))
    names = {
        "\t".join(dict.fromkeys(name.replace("_", " ").lower() for name in synset.lemma_names()))
        for synset in wordnet.all_synsets("n")
        if synset.instance_hypernyms()
    }
    _write(folder / "wordnet_names.tsv", sorted(names))


def write_common_words(folder: Path) -> None:
    """The stems of the whole words among BERT's commonest word pieces."""
    ranks = Tokenizer.from_pretrained(_BERT_TOKENIZER).get_vocab().items()
    words = [w for w, n in ranks if n < _COMMON_PIECES and w.isascii() and w.isalpha() and w[1:]]
    _write(folder / "common_stems.txt", sorted(set(map(stem, words))), _BERT)


def _is_plain(word: str) -> bool:
    return word.isalpha() and word.islower() and len(word) > 2


def _is_common(wordnet: Any, lemma: Any) -> bool:
    synset = lemma.synset()
    senses = wordnet.lemmas(lemma.name(), synset.pos().replace("s", "a"))
    return synset in [sense.synset() for sense in senses[:_COMMON_SENSES]]


def _write(path: Path, lines: list[str], credit: str = _WORDNET) -> None:
    path.write_text(credit + "\n".join(lines) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    write_lists(wordnet_reader(), Path(sys.argv[1]))
    write_common_words(Path(sys.argv[1]))
