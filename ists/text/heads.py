"""The head word of a chunk."""

from collections.abc import Sequence

from ists.alignment import Sentence
from ists.text.word_classes import is_content, is_punctuation, words_of


def head_of(sentence: Sentence, positions: Sequence[int]) -> int:
    """The position of the content word nearest the root, and of equals the last.

    So `in the park` is headed by `park` whether the parser hangs it on `in` or `in` on it.
    """
    words = words_of(sentence)

    def rank(position: int) -> tuple[bool, bool, int, int]:
        word, depth, above = words[position], 0, words[position].head
        while above >= 0 and depth < len(words):
            depth, above = depth + 1, words[above].head
        return is_content(word), not is_punctuation(word), -depth, position

    return max(positions, key=rank)
