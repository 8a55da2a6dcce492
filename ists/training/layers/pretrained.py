"""Pretrained encoders, by their name on the Hugging Face hub or from a folder."""

from collections.abc import Callable, Sequence
from typing import Any

from ists.errors import ResourceError


def load_pretrained(name: str, kind: str = "AutoModel") -> tuple[Any, Any]:
    """The tokenizer and the encoder, with a head only if transformers' `kind` asks for one."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        model = getattr(transformers, kind).from_pretrained(name, use_safetensors=True)
        return tokenizer, model.float()
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"The encoder {name} can't be loaded ({str(error).splitlines()[0]}). Check its name "
            "and the connection to huggingface.co, or name a folder that holds it."
        ) from error


def splitter(tokenizer: Any) -> Callable[[str], Sequence[int]]:
    """A token's pieces, as they are in the middle of a sentence."""
    backend = tokenizer.backend_tokenizer
    backend.no_padding()
    backend.no_truncation()
    unknown = [tokenizer.unk_token_id]
    return lambda token: backend.encode(f" {token}", add_special_tokens=False).ids or unknown
