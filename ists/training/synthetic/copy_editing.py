"""What a copy editor changes and no reader would miss: articles, commas, connectives, padding."""

from collections.abc import Iterator

from ists.training.examples.example import SAME
from ists.training.synthetic.edits import Edit, Parse

_CONNECTIVES = (
    *("However ,", "Thus ,", "Moreover ,", "In fact ,", "Also ,", "Indeed ,", "Note that"),
    *("Please note that", "In addition ,", "Therefore ,", "Here ,", "It should be noted that"),
)
_WORDINGS = {
    "because": ("since", "as", "due to the fact that"),
    "although": ("though", "even though", "while"),
    "but": ("yet", "; however ,"),
    "also": ("", "additionally", "likewise"),
    "which": ("that",),
    "before": ("prior to",),
    "after": ("following",),
    "many": ("numerous", "a lot of"),
    "several": ("a number of",),
    "very": ("", "really", "highly"),
    "on": ("upon",),
    "while": ("whilst",),
    "among": ("amongst",),
    "these": ("those", "the"),
    "this": ("that", "the"),
}


def copy_edit(parse: Parse) -> Edit | None:
    options = list(_options(parse))
    if not options:
        return None
    ((_, n, text),) = parse.rng.choices(options, [weight for weight, _, _ in options])
    return Edit(SAME, {n: tuple(text.split())})


def _options(parse: Parse) -> Iterator[tuple[float, int, str]]:
    """How often, where, and the new words."""
    rng, first = parse.rng, parse.words[0]
    if first.tag[:2] in ("DT", "NN", "PR") and parse.clauses():
        yield 1, 0, f"{rng.choice(_CONNECTIVES)} {first.text}"
    for n, word in list(enumerate(parse.words))[1:-1]:
        if word.text in _WORDINGS:
            yield 1.5, n, rng.choice(_WORDINGS[word.text])
        elif word.text in ("a", "an", "the") and parse.words[word.head].tag in ("NN", "NNS"):
            yield 0.4, n, "" if word.text == "the" else rng.choice(("", "the"))
        elif word.text == ",":
            yield 0.4, n, ""
        elif word.text == "that" and word.dependency in ("mark", "nsubj"):
            yield 1.5, n, "" if word.dependency == "mark" else "which"
        elif word.tag == "TO" and parse.words[word.head].dependency == "advcl":
            yield 2, n, "in order to"
        elif word.tag == "VBZ" and word.text.isalpha():  # a slip of agreement
            yield 0.3, n, "are" if word.lemma == "be" else word.lemma
