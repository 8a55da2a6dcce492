"""From tokens to what a network takes in: word pieces, and which words are spelt alike."""

import re
import unicodedata
import zlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from ists.systems.model_file import model_path
from ists.text.tokens import split_tokens

TOKENIZER_FILE, PIECES_FILE = "tokenizer.json", "pieces.safetensors"
# So much of a context is read, from its end.
CONTEXT_PIECES = 48

# In the text that the encoder was pretrained on, no space comes before these.
_CLOSING = frozenset((*".,;:!?%)", "'s"))
_UNITS = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_TO_99 = _UNITS + [f"{ten}-{_UNITS[n]}" if n else ten for ten in _TENS for n in range(10)]
_SPELLINGS = {word: str(value) for value, word in enumerate(_TO_99)}
_SPELLINGS |= {"n't": "not", "an": "a", "%": "percent"}
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")


class WordPieces(NamedTuple):
    pieces: tuple[int, ...]
    spelling: int  # a checksum above zero, equal for words that count as the same


class Reader:
    """`word` reads a token, and `context` gives the pieces of a context. Both remember."""

    def __init__(self, tokenizer: Path, context_pieces: int = CONTEXT_PIECES) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._context_pieces = context_pieces
        self.first, self.last, self.unknown = (
            int(self._tokenizer.token_to_id(x) or 0) for x in ("[CLS]", "[SEP]", "[UNK]")
        )
        self.word = lru_cache(maxsize=50_000)(self._word)
        self.context = lru_cache(maxsize=1000)(self._context)

    def _word(self, token: str) -> WordPieces:
        checksum = zlib.crc32(plain(token).encode(errors="replace"))
        return WordPieces(tuple(self._split(token) or [self.unknown]), checksum + 1)

    def _split(self, token: str) -> list[int]:
        if token in _CLOSING:
            return [self._tokenizer.token_to_id(character) or self.unknown for character in token]
        # The tokenizer refuses lone surrogates.
        text = "not" if token.lower() == "n't" else token.encode(errors="replace").decode()
        pieces = self._tokenizer.encode(text, add_special_tokens=False).ids
        return [self.unknown if piece in (self.first, self.last) else piece for piece in pieces]

    def _context(self, text: str | None) -> tuple[int, ...]:
        """The last words that fit, closed by a colon if they have no mark."""
        tokens = split_tokens(text) if text else ()
        if tokens and tokens[-1] not in ".?!:":
            tokens += (":",)
        pieces: tuple[int, ...] = ()
        for token in reversed(tokens):
            if len(more := self.word(token).pieces + pieces) > self._context_pieces:
                break
            pieces = more
        return pieces


def plain(token: str) -> str:
    """Lower case, without stops, and with numbers in digits. Stored networks have learnt this."""
    word = unicodedata.normalize("NFKC", token).casefold().replace("’", "'")
    word = _THOUSANDS.sub("", word.rstrip(".,;:!?") or word)
    return _SPELLINGS.get(word, word)


def word_pieces_of(model: Path) -> Path:
    """The folder with a model's tokenizer and embeddings."""
    return model_path(model, PIECES_FILE).parent
