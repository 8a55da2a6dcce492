"""What the names in a report mean, for the top of the page and of the summary."""

from ists.report.study import PAPER_FEATURES, Study

_SYSTEMS = {
    "baseline": "The task's baseline, which links chunks by identical tokens.",
    "joint": "Li and Srikumar's linear model, which links and scores chunks with the same weights.",
    "multichunk": "The token-to-chunk multi-aligner: word links first, then chunks follow them.",
    "neural": "The fast shipped model, a small network.",
    "deep": "The accurate shipped model, a fine-tuned entailment encoder.",
}
_DATA = {
    "D_A": "Training pairs with gold links.",
    "D_S": "Further training pairs that have only a score for the whole sentence pair.",
}
_PAPERS = {
    "paper's features": "The joint model as its paper has it, without the features that we added."
}
_MEASURES = {
    "Type+Score": "T+S, the task's main F1: a link needs the right tokens, type and score.",
    "track": "One test set, with gold chunks or with the system's own.",
}


def glossary(study: Study) -> dict[str, str]:
    """Only what this study's report speaks of."""
    own = [outcome.setup for outcome in study.outcomes if not outcome.is_external]
    systems = {setup.system for setup in own}
    has_sentences = study.curve or any(setup.sentence_domain for setup in own)
    described = {name: about for name, about in _SYSTEMS.items() if name in systems}
    if any(setup.variant == PAPER_FEATURES for setup in own):
        described |= _PAPERS
    return described | (_DATA if has_sentences or "joint" in systems else {}) | _MEASURES
