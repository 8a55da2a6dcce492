"""Preprocess: Penn tags, lemmas, named entities and dependencies, on the corpus's own tokens."""

from ists.alignment import Sentence
from ists.progress import track
from ists.study.chunking.annotators import annotator_identity, annotator_libraries, load_annotator
from ists.text.word_classes import normal_form, words_of
from tasks.cache import Facts, Stage, StageFolder
from tasks.prepare.alignment_tables import TOKENS, read_alignments, sentences_of
from tasks.prepare.parameters import OnCorpus, OnSplit, WithAnnotator
from tasks.prepare.read_corpus import ReadCorpus
from tasks.prepare.read_new_sentences import ReadNewSentences, text_domain


class Preprocess(WithAnnotator, OnSplit, Stage):
    tables = {"tokens": TOKENS}

    def requires(self) -> Stage:
        is_new = self.split == "sentences" and text_domain(self.source, self.domain) != self.domain
        if is_new:
            return self.clone(ReadNewSentences, domain=text_domain(self.source, self.domain))
        return self.clone(ReadCorpus)

    def outside_inputs(self) -> dict[str, str]:
        return {"annotator": annotator_identity(self.annotator)}

    def extra_modules(self) -> tuple[str, ...]:
        return annotator_libraries(self.annotator)

    def build(self, out: StageFolder) -> Facts:
        sentences = sentences_of(read_alignments(self.input()))
        distinct = dict.fromkeys(sentence.tokens for sentence in sentences.values())
        parsed = load_annotator(self.annotator).annotate(map(Sentence, distinct))
        words = {
            x.tokens: words_of(x) for x in track(parsed, "Annotating", len(distinct), "sentence")
        }
        rows = (
            (*place, i, w.text, normal_form(w), w.tag, w.lemma, w.entity, w.head, w.dependency)
            for place, sentence in sentences.items()
            for i, w in enumerate(words[sentence.tokens])
        )
        out.write("tokens", rows)
        return {**self.outside_inputs(), "sentences": len(distinct)}


def annotated(task: OnCorpus, domain: str, split: str) -> list[Stage]:
    """The stages from which `read_alignments` reads a split's pairs with their words."""
    words = task.clone(Preprocess, domain=domain, split=split)
    return [words.requires(), words]
