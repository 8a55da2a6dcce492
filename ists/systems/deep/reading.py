"""From tokens to the word pieces of `deep`'s encoder."""

from collections.abc import Sequence
from pathlib import Path

from tokenizers import Tokenizer

from ists.systems.neural.kinships import Lexicon
from ists.systems.neural.reading import Reader

TOKENIZER_FILE = "tokenizer.json"
# The subfolder with a whole `neural` model, which reads each pair too.
SECOND_READER = "second-reader"

# In the text that the encoder was pretrained on, no space comes before these.
_CLOSING = frozenset(".,;:!?%)")


def load_reader(folder: Path, lexicon: Lexicon) -> tuple[Reader, tuple[int, int, int]]:
    """A model's reader, and the pieces that open a pair, close a sentence and stand for any."""
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    first, last, unknown = (tokenizer.token_to_id(x) or 0 for x in ("[CLS]", "[SEP]", "[UNK]"))

    def split(token: str) -> Sequence[int]:
        if token in _CLOSING or token == "'s":
            return [tokenizer.token_to_id(character) or unknown for character in token]
        # The tokenizer refuses lone surrogates.
        text = "not" if token.lower() == "n't" else token.encode(errors="replace").decode()
        pieces = tokenizer.encode(text, add_special_tokens=False).ids
        return [unknown if piece in (first, last) else piece for piece in pieces] or [unknown]

    return Reader(split, lexicon), (first, last, unknown)
