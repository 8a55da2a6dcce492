"""Tags, lemmas, named entities and dependencies on given tokens, from Stanza or spaCy."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from ists.alignment import Sentence, Word
from ists.errors import IstsError, ResourceError
from ists.study.fetch.language import SPACY_MODEL, spacy_model_folder
from ists.study.fetch.language_stanza import (
    REQUIRED_PROCESSORS,
    fetch_stanza_english,
    has_english,
    has_model,
    stanza_folder,
    stanza_identity,
    stanza_version,
)
from ists.text.word_classes import is_title_case, plain_form

STANZA, SPACY, AUTO = "stanza", "spacy", "auto"
_SPACY_BATCH, _STANZA_BATCH = 128, 256


def resolve_annotator(name: str) -> str:
    """`auto` is Stanza when it and its English models are installed, else spaCy."""
    if name == AUTO:
        return STANZA if stanza_version() and has_english(stanza_folder()) else SPACY
    if name not in (STANZA, SPACY):
        raise IstsError(f"There is no annotator {name!r}. Choose stanza, spacy or auto.")
    if name == STANZA and not stanza_version():
        raise ResourceError(
            "Stanza is not installed. Run `pip install stanza`, or use --annotator spacy."
        )
    return name


def annotator_identity(name: str) -> str:
    """The annotator's models, known without loading or fetching them."""
    return f"spacy {SPACY_MODEL}" if resolve_annotator(name) == SPACY else stanza_identity()


def annotator_libraries(identity: str) -> tuple[str, ...]:
    """The libraries that run an annotator's networks."""
    libraries = {STANZA: ("stanza", "torch"), SPACY: ("spacy", "thinc")}
    return libraries.get(identity.partition(" ")[0], ())


def load_annotator(name: str) -> "Annotator":
    """A process loads each annotator once, and fetches its models if they are missing."""
    return _loaded(resolve_annotator(name), annotator_identity(name))


@cache
def _loaded(name: str, identity: str) -> "Annotator":
    return StanzaAnnotator() if name == STANZA else SpacyAnnotator()


class SpacyAnnotator:
    def __init__(self) -> None:
        import spacy
        import srsly

        folder = spacy_model_folder()
        # The 400 MB of vectors are mapped, so processes share them and read only what they use.
        self._nlp = spacy.load(folder, exclude=["senter", "vectors", "strings"])
        vectors = self._nlp.vocab.vectors
        vectors.data = np.asarray(np.load(folder / "vocab" / "vectors", mmap_mode="r"))
        vectors.key2row = srsly.read_msgpack(folder / "vocab" / "key2row")

    def annotate(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        documents = ((self._document(sentence), sentence) for sentence in sentences)
        for document, sentence in self._nlp.pipe(
            documents, as_tuples=True, batch_size=_SPACY_BATCH
        ):
            yield replace(sentence, words=tuple(map(_from_spacy, sentence.tokens, document)))

    def _document(self, sentence: Sentence) -> Any:
        forms = [plain_form(token) for token in sentence.tokens]
        return self._as_sentence(self._usual_case(forms) if is_title_case(forms) else forms)

    def _usual_case(self, forms: list[str]) -> list[str]:
        """The tagger takes capitals for names, so keep only those that it finds without them."""
        lower = self._nlp(self._as_sentence([form.lower() for form in forms]), disable=["parser"])
        names = {
            0,
            *(token.i for token in lower if token.tag_.startswith("NNP") or token.ent_type_),
        }
        return [
            form if i in names or form.isupper() else form.lower() for i, form in enumerate(forms)
        ]

    def _as_sentence(self, forms: list[str]) -> Any:
        from spacy.tokens import Doc

        starts = [position == 0 for position in range(len(forms))]
        return Doc(self._nlp.vocab, words=forms, sent_starts=starts)


def _from_spacy(text: str, token: Any) -> Word:
    is_root = token.head.i == token.i
    return Word(
        text,
        token.tag_,
        token.lemma_ or token.text,
        token.ent_type_,
        -1 if is_root else token.head.i,
        "root" if is_root else token.dep_,
    )


class StanzaAnnotator:
    """Without an NER model, no word is a named entity."""

    def __init__(self) -> None:
        import stanza

        folder = fetch_stanza_english()
        entities = ["ner"] if has_model(folder, "ner") else []
        try:
            self._nlp = stanza.Pipeline(
                "en",
                dir=str(folder),
                processors=",".join(["tokenize", *REQUIRED_PROCESSORS, *entities]),
                tokenize_pretokenized=True,
                download_method=None,
                logging_level="ERROR",
            )
        except Exception as error:  # Stanza and torch raise many kinds for a damaged file
            raise ResourceError(
                f"Stanza can't load its English models from {folder} ({error}). Delete that "
                "folder and run `python -m ists.fetch --stanza`, or use --annotator spacy."
            ) from error

    def annotate(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        waiting = iter(sentences)
        while batch := list(islice(waiting, _STANZA_BATCH)):
            forms = [[plain_form(token) for token in s.tokens] for s in batch if s.tokens]
            parses = iter(self._nlp(forms).sentences if forms else ())
            for sentence in batch:
                tokens = next(parses).tokens if sentence.tokens else ()
                yield replace(sentence, words=tuple(map(_from_stanza, sentence.tokens, tokens)))


# `annotate` gives the sentences in order, with a `Word` for each token, and keeps their chunks.
Annotator = SpacyAnnotator | StanzaAnnotator


def _from_stanza(text: str, token: Any) -> Word:
    word = token.words[0]
    entity = (token.ner or "").partition("-")[2]
    return Word(text, word.xpos or "", word.lemma or word.text, entity, word.head - 1, word.deprel)
