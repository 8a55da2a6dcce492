"""Answers that need no network: no attempt, the key itself, yes or no, a letter or a value.

Whether two values, formulas or chemicals are equal is for `ists.text.exact` to say. The rules here
only find what the student offers as the answer.
"""

import re
from collections.abc import Set
from dataclasses import replace

from ists.grading import forms
from ists.grading.forms import ParsedText, parsed
from ists.grading.points import Point, items_of
from ists.grading.records import CONTRADICTED, COVERED, MISSING, RuleResult
from ists.grading.values import allowance, by_value
from ists.text.exact import EQUAL, UNEQUAL, equality
from ists.text.exact.chemistry import chemical_equality, chemicals_in, is_chemical
from ists.text.exact.formulas import formula_equality, formulas_in, is_formula
from ists.text.exact.solutions import solution_equality
from ists.text.typos import aliases, is_typo
from ists.text.word_lists import is_verb
from ists.text.words import CONTENT, NEGATOR, NUMERAL, PUNCTUATION, Tagged

_LONGEST_EXACT = 200  # characters of a key
_LONGEST_TERM = 4  # words
_ABBREVIATED = re.compile(r"([^()]+?) ?\(([^()]+)\)\.?")
_ABBREVIATION = re.compile(r"(?:\w*[A-Z]\.?){2}[\w.]*")
_NUMBERED_NAME = re.compile(r"[^\W\d] [IVX]+\.?$")
_CONCLUDING = re.compile(r"(?i)\b(?:so|therefore|hence|[a-z]{2,} (?:is|are))\b[,:]?|[⇒∴]")
_BY_EQUALITY: dict[object, RuleResult] = {EQUAL: RuleResult(COVERED), UNEQUAL: RuleResult(MISSING)}
_DENIED = re.compile(r"\bnot\b|n['’]t", re.IGNORECASE)
_OR = re.compile(r"\bor\b", re.IGNORECASE)


def apply_rules(
    key: ParsedText, answer: ParsedText, question: ParsedText | None, among: bool = False
) -> RuleResult | None:
    """The result of the rules, or None if the model must judge. `among` allows other points."""
    results = [_by_any_rule(form, answer, question, among) for form in _forms_of(key)]
    settled = next((result for result in results if result and result.state == COVERED), results[0])
    if settled and settled.state != MISSING and not settled.spans:
        return replace(settled, spans=(answer.span(answer.everything),))
    return settled


def apply_rules_to_point(
    point: Point, answer: ParsedText, question: ParsedText | None, others: Set[str]
) -> RuleResult | None:
    """Apply the rules to one of several points. `others` has the other points' stems.

    A thing may go by the words that set it apart from those, as "solar power" does by "solar".
    """
    key = parsed(point.item or point.statement)
    is_term = point.is_thing and not key.tagged.flags & NUMERAL
    distinctive = key.tagged.content - others
    known = {*others, *key.tagged.content, *(question.tagged.content if question else ())}
    for item in () if answer.tagged.flags & NEGATOR else items_of(answer) or [answer.everything]:
        stems = answer.stems(i for i in item if answer.text.tokens[i].isalpha())
        if is_term and distinctive and distinctive <= stems <= known:
            places = [i for i in item if answer.tagged.terms[i].stem in key.tagged.content]
            return RuleResult(COVERED, (answer.span(range(places[0], places[-1] + 1)),))
        settled = apply_rules(key, parsed(answer.quoted(item)), question, among=True)
        if settled and settled.state == COVERED and item != answer.everything:
            return replace(settled, spans=(answer.span(item),))
    return None if point.item else apply_rules(key, answer, question, among=True)


def _forms_of(key: ParsedText) -> list[ParsedText]:
    """The key, and each half of one like "ribonucleic acid (RNA)"."""
    halves = _ABBREVIATED.fullmatch(key.text.raw.strip())
    if not halves or is_formula(key.text.raw) or is_chemical(key.text.raw):
        return [key]
    abbreviated = any(map(_ABBREVIATION.fullmatch, halves.groups()))
    return [key, *map(parsed, filter(str.strip, halves.groups()))] if abbreviated else [key]


def _by_any_rule(
    key: ParsedText, answer: ParsedText, question: ParsedText | None, among: bool
) -> RuleResult | None:
    if key.text.raw.split() == answer.text.raw.split():
        return RuleResult(COVERED)
    same_words = _words(key.tagged) == _words(answer.tagged)
    if not same_words and forms.is_no_attempt(answer.text.raw):
        return RuleResult(MISSING, remark="Your answer does not attempt the question.")
    if not same_words and question and forms.copies_question(answer.tagged, question.tagged):
        return forms.REPEATS_QUESTION
    if len(key.text.raw) <= _LONGEST_EXACT and (
        settled := _by_verdict(key.tagged, answer.tagged)
        or _by_letter(key.tagged, answer.tagged)
        or _by_equality(key.text.raw, answer.text.raw, among)
        or _by_chemistry(key.text.raw, answer.text.raw, among)
        or _by_formula(key.text.raw, answer.text.raw, question)
        or by_value(key, answer, question, among)
        or _by_term(key, answer, question, among)
    ):
        return settled
    return RuleResult(COVERED) if same_words and not key.text.literals else None


def _by_verdict(key: Tagged, answer: Tagged) -> RuleResult | None:
    """Judge the answer if the key is only yes, no, true or false."""
    wanted, given = forms.verdict(key), forms.verdict(answer)
    if wanted is None or len(key.terms) > 2:
        return None
    if forms.gives_both_verdicts(answer):
        return forms.OFFERS_ALTERNATIVES
    if given is None:
        return RuleResult(MISSING, doubt="The answer does not open with a yes or a no.")
    return RuleResult(COVERED if given == wanted else CONTRADICTED)


def _by_letter(key: Tagged, answer: Tagged) -> RuleResult | None:
    """Judge the answer if the key is the letter of a choice."""
    wanted = [term.word for term in key.terms if not term.flags & PUNCTUATION]
    if len(wanted) != 1 or len(wanted[0]) != 1 or not wanted[0].isalpha():
        return None
    offered = {
        term.word
        for term, after in zip(answer.terms, [*answer.terms[1:], None], strict=True)
        if len(term.word) == 1 and term.word.isalpha()
        if term.word not in "ai" or not after or not after.flags & CONTENT or term.flags & CONTENT
    }
    if not offered:
        return None
    if wanted[0] not in offered:
        return RuleResult(MISSING)
    if len(offered) > 1 or answer.flags & NEGATOR:
        return RuleResult(MISSING, doubt="The answer has the right letter, but not that alone.")
    return RuleResult(COVERED)


def _by_equality(key: str, answer: str, among: bool) -> RuleResult | None:
    """Judge the answer if the key is an interval, an inequality, roots or like "Henry VIII"."""
    key, result = key.strip(), _CONCLUDING.split(answer)[-1].strip()
    if among or allowance(key, 1) or not result or _DENIED.search(answer):
        return None
    compare = equality if _NUMBERED_NAME.search(key) else solution_equality
    return _BY_EQUALITY.get(compare(key, result))


def _by_chemistry(key: str, answer: str, among: bool) -> RuleResult | None:
    if not is_chemical(key):
        return None
    bare = answer.strip(" .")
    if settled := _BY_EQUALITY.get(chemical_equality(key, answer)):
        return settled
    if key.lower().replace(" ", "").isalpha() and not re.search("[A-Z].*[A-Z]", key):
        return None  # "Water" and "lead" are words, which a sentence may use in any way.
    if bare.lower() == key.strip(" .").lower():
        abbreviation = bare.isalpha() and len(bare) > 2  # "CPU" only looks like a formula
        return RuleResult(COVERED, doubt="The capitals are not as expected." * (not abbreviation))
    offered = {chemical_equality(key, chemical) for chemical in chemicals_in(answer)}
    plainly = EQUAL in offered and (among or UNEQUAL not in offered)
    is_hedged = _DENIED.search(answer) or _OR.search(answer)
    return RuleResult(COVERED) if plainly and not is_hedged else None


def _by_formula(key: str, answer: str, question: ParsedText | None) -> RuleResult | None:
    """The last formula is the answer, and what comes before it is working."""
    offered = list(formulas_in(answer, key)) if is_formula(key) and not allowance(key, 1) else []
    if not offered:
        return None
    right = [formula for formula in offered if _gives(formula, key)]
    if not right:
        if not any(character.isalpha() for character in offered[-1]) and re.search(r"\d\.?$", key):
            return None  # "x = 3" may be answered with a value
        misread = len(offered) > 1 or len(answer.split()) > len(key.split()) + 3
        return RuleResult(MISSING, doubt="The formula may have been misread." * misread)
    if len(right) < len(offered) and _OR.search(answer):
        return forms.OFFERS_ALTERNATIVES
    if _DENIED.search(answer):
        return RuleResult(MISSING, doubt="The answer has the formula, and a negation.")
    last, (model,) = right[-1], list(formulas_in(key, key))[-1:] or [key]
    if question and last != model and last in formulas_in(question.text.raw, key):
        return forms.REPEATS_QUESTION
    used, expected = (set(re.findall(r"[\d.]+|[a-z]{2,}|[^*()=]", text)) for text in (last, model))
    other_form = not used <= expected or ("(" in last) != ("(" in model)
    if len(offered) > len(right) and offered[-1] != last:
        return RuleResult(COVERED, doubt="The answer has the formula, and ends with another.")
    doubt = "The formula equals the key, but in another form."
    return RuleResult(COVERED, doubt=doubt if other_form else "")


def _gives(formula: str, key: str) -> bool:
    """Whether the formula equals the key. Either may leave out a leading "y ="."""
    if ("=" in formula) != ("=" in key):
        formula, key = (re.sub(r"^\s*\w+\s*=", "", text) for text in (formula, key))
        formula, key = f"u_0 = {formula}", f"u_0 = {key}"
    return formula_equality(formula, key) == EQUAL


def _by_term(
    key: ParsedText, answer: ParsedText, question: ParsedText | None, among: bool
) -> RuleResult | None:
    """The key's words in a row, with nothing beside them that the question did not say.

    `among` other points, only the words on either side count: "salt water" is not "water".
    """
    wanted, kept = _significant_positions(key.tagged), _significant_positions(answer.tagged)
    plain = all(key.text.tokens[i].replace("-", "").isalpha() for i in wanted)
    if not (plain and key.tagged.content) or key.text.literals:
        return None
    if len(wanted) > _LONGEST_TERM and not among:
        return None
    terms, known = answer.tagged.terms, question.tagged.content if question else set()
    for n in range(len(kept) - len(wanted) + 1):
        run = kept[n : n + len(wanted)]
        pairs = [(key.tagged.terms[i], terms[j]) for i, j in zip(wanted, run, strict=True)]
        if all(x.word == y.word or is_typo(x.word, y.word) for x, y in pairs):
            place = range(run[0], run[-1] + 1)
            near = [j for j in kept if not among or j in (place.start - 1, place.stop)]
            beside = [j for j in near if j not in run and not (among and is_verb(terms[j].word))]
            turned = any(terms[j].flags & NEGATOR or terms[j].word == "or" for j in beside)
            turned = turned or forms.is_denied(answer.tagged, place)
            if not turned and answer.stems(beside) <= known - forms.alternatives(question):
                return RuleResult(COVERED, (answer.span(place),))
    name = " ".join(key.tagged.words[i] for i in wanted)
    if " ".join(answer.tagged.words[j] for j in kept) in aliases(name):
        # One word may name several things, of which the alias is another's.
        doubt = "The answer has another form of the name."
        return RuleResult(COVERED, doubt="" if " " in name else doubt)
    return None


def _words(tagged: Tagged) -> list[str]:
    return [word for word in tagged.words if word not in (".", ",", "!", '"')]


def _significant_positions(tagged: Tagged) -> list[int]:
    """The positions of all but articles and punctuation."""
    words = ((i, term) for i, term in enumerate(tagged.terms) if not term.flags & PUNCTUATION)
    return [i for i, term in words if term.flags & CONTENT or term.word not in ("a", "an", "the")]
