"""Chemical formulas and equations, and the names that they go by."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from math import gcd
from typing import Literal

Species = tuple[frozenset[tuple[str, int]], int]  # the atoms, and the charge

_TABLE = (
    "H:hydrogen He:helium Li:lithium Be:beryllium B:boron C:carbon N:nitrogen O:oxygen F:fluorine "
    "Ne:neon Na:sodium Mg:magnesium Al:aluminium Si:silicon P:phosphorus S:sulfur Cl:chlorine "
    "Ar:argon K:potassium Ca:calcium Ti:titanium V:vanadium Cr:chromium Mn:manganese Fe:iron "
    "Co:cobalt Ni:nickel Cu:copper Zn:zinc Ga:gallium Ge:germanium As:arsenic Se:selenium "
    "Br:bromine Kr:krypton Rb:rubidium Sr:strontium Ag:silver Cd:cadmium Sn:tin Sb:antimony "
    "I:iodine Xe:xenon Cs:caesium Ba:barium W:tungsten Pt:platinum Au:gold Hg:mercury Pb:lead "
    "Bi:bismuth Rn:radon Ra:radium U:uranium Pu:plutonium Sc:scandium Y:yttrium Zr:zirconium "
    "Nb:niobium Mo:molybdenum Pd:palladium In:indium Te:tellurium Hf:hafnium Os:osmium Ir:iridium "
    "Po:polonium No:nobelium "
)
_ELEMENTS = dict(pair.split(":") for pair in _TABLE.split())
_SYMBOLS = {name.replace("ph", "f"): symbol for symbol, name in _ELEMENTS.items()}
_SYMBOLS |= {"aluminum": "Al", "cesium": "Cs"}
_CATIONS = dict.fromkeys(("H", "Li", "Na", "K", "Rb", "Cs", "Ag", "NH4"), 1)
_CATIONS |= dict.fromkeys(("Be", "Mg", "Ca", "Sr", "Ba", "Zn", "Cu", "Pb"), 2) | {"Al": 3}
_ANIONS = {
    "fluoride": ("F", 1), "chloride": ("Cl", 1), "bromide": ("Br", 1), "iodide": ("I", 1),
    "oxide": ("O", 2), "sulfide": ("S", 2), "nitride": ("N", 3), "hydroxide": ("OH", 1),
    "nitrate": ("NO3", 1), "nitrite": ("NO2", 1), "sulfate": ("SO4", 2), "sulfite": ("SO3", 2),
    "carbonate": ("CO3", 2), "bicarbonate": ("HCO3", 1), "fosfate": ("PO4", 3),
}  # fmt: skip
_TRIVIAL = {
    "water": "H2O", "ammonia": "NH3", "ozone": "O3", "glucose": "C6H12O6", "methane": "CH4",
    "ethane": "C2H6", "propane": "C3H8", "butane": "C4H10", "ethene": "C2H4", "ethanol": "C2H6O",
    "hydrochloric acid": "HCl", "sulfuric acid": "H2SO4", "nitric acid": "HNO3",
    "hydrogen peroxide": "H2O2",
}  # fmt: skip
_DIATOMIC = ("H", "N", "O", "F", "Cl", "Br", "I")
_COUNTS = {"mono": 1, "mon": 1, "di": 2, "tri": 3, "tetra": 4, "tetr": 4, "penta": 5, "pent": 5}
_PART = re.compile(r"([A-Z][a-z]?)(\d{0,3})|\(((?:[A-Z][a-z]?\d{0,3})+)\)(\d{0,2})")
_CHARGE = re.compile(r"(?:[\^ ](\d?)|(?<=[A-Za-z)\d]))([+-]{1,3})$")
_WRITTEN = re.compile(r"(?<![\w^])[A-Za-z(][A-Za-z\d()]{0,30}(?:(?:\^\d?| \d)?[+-]{1,3}(?![\w(]))?")
_STATE = re.compile(r"\((?:s|l|g|aq)\)")
_ARROW = re.compile(r"<?[-=]{1,3}>|[→⟶⇌=]")


def chemical_equality(a: str, b: str) -> Literal["equal", "unequal", "unknown"]:
    """Whether two formulas, names of substances or equations of reactions are the same.

    Unknown unless each text is one such and nothing else. "He" and "US" are words as well, so one
    of the two has to be beyond doubt.
    """
    a, b = _typed(a), _typed(b)
    first, second = _equation(a) or _substance(a), _equation(b) or _substance(b)
    if not (first and second) or type(first) is not type(second):
        return "unknown"
    if isinstance(first, set) and isinstance(second, set):
        if a.isalpha() and b.isalpha() and _species(a) and _species(b) and a.lower() != b.lower():
            return "unknown"
        if first & second:  # "CH3OCH3" has the atoms of "C2H5OH", and is another substance
            return "unknown" if _species(a) and _species(b) and a != b else "equal"
    return "equal" if first == second else "unequal"


def is_chemical(text: str) -> bool:
    """Whether it is a formula of more than one letter, the name of a substance, or an equation."""
    text = _typed(text)
    return len(text) > 1 and bool(_equation(text) or _substance(text))


def chemicals_in(text: str) -> list[str]:
    """The text itself if that is one substance or equation; else its formulas and then names."""
    if _equation(text := _typed(text)) or _substance(text):
        return [text]
    formulas = [match[0] for match in _WRITTEN.finditer(text) if _species(match[0])]
    # In a sentence, "In" and "I" are words.
    formulas = [word for word in formulas if not (word.isalpha() and word[1:] == word[1:].lower())]
    return formulas + list(_names_among(re.findall(r"\w+", text)))


def _substance(text: str) -> set[Species]:
    return _named(text.split()) or set(filter(None, [_species(text)]))


def _species(text: str) -> Species | None:
    """Parse a formula such as H2O, Ca(OH)2, Na+ or SO4^2- into its atoms and charge."""
    charge = 0
    if match := _CHARGE.search(text):
        text, size = text[: match.start()], match[1]
        if size is None and re.search(r"^[A-Z][a-z]?\d$|\d\d$", text):  # Mg2+
            text, size = text[:-1], text[-1]
        charge = int(size or len(match[2])) * (1 if match[2][0] == "+" else -1)
    atoms = _atoms(text)
    return (frozenset(atoms.items()), charge) if atoms else None


def _names_among(words: Sequence[str]) -> Iterator[str]:
    i = 0
    while i < len(words):
        size = 2 if i + 1 < len(words) and _named(words[i : i + 2]) else 1
        if _named(words[i : i + size]):
            yield " ".join(words[i : i + size])
        i += size


def _named(words: Sequence[str]) -> set[Species]:
    names = [word.lower().replace("ph", "f") for word in words] if len(words) <= 2 else []
    formulas = [_TRIVIAL.get(" ".join(names), "")]
    if len(names) == 1 and (symbol := _SYMBOLS.get(names[0])):
        formulas = [symbol, f"{symbol}2" * (symbol in _DIATOMIC)]
    elif len(names) == 2 and not formulas[0]:
        (first, m), (second, n) = map(_counted, names)
        left = "NH4" if first == "ammonium" else _SYMBOLS.get(first)
        right, charge = _ANIONS.get(second, ("", 0))
        if left and right and (m or n):
            formulas = [f"({left}){m or 1}({right}){n or 1}"]
        elif left in _CATIONS and right:
            common = gcd(_CATIONS[left], charge)
            formulas = [f"({left}){charge // common}({right}){_CATIONS[left] // common}"]
    return {species for formula in formulas if (species := _species(formula))}


def _counted(name: str) -> tuple[str, int]:
    for prefix, count in _COUNTS.items():
        rest = name.removeprefix(prefix)
        if rest != name and (rest in _SYMBOLS or rest in _ANIONS):
            return rest, count
    return name, 0


def _atoms(text: str) -> Counter[str] | None:
    atoms: Counter[str] = Counter()
    done = 0
    while part := _PART.match(text, done):
        inner = _atoms(part[3]) if part[3] else {part[1]: 1} if part[1] in _ELEMENTS else None
        if not inner:
            return None
        for symbol, count in inner.items():
            atoms[symbol] += count * int(part[2] or part[4] or 1)
        done = part.end()
    return atoms if done == len(text) else None


def _equation(text: str) -> list[set[tuple[int, Species | None]]] | None:
    sides = []
    for side in _ARROW.split(text) if len(text) < 200 else ():
        parts = (part.strip() for part in re.split(r"\s\+\s|\+(?=\s*[\dA-Z(])", side))
        terms = ((part, part.lstrip("0123456789")) for part in parts)
        sides.append({(int(term.removesuffix(x) or 1), _species(x.strip())) for term, x in terms})
    read = all(species for side in sides for _, species in side)
    # "V = I" is algebra.
    return sides if len(sides) == 2 and read and re.search(r"[>→⟶⇌]|[A-Z]\d", text) else None


def _typed(text: str) -> str:
    """Spell a formula as on a keyboard: H₂O becomes H2O, and SO₄²⁻ becomes SO4^2-."""
    text = re.sub(r"[²³⁴]?[⁺⁻]", r"^\g<0>", text)
    text = unicodedata.normalize("NFKC", text).translate(str.maketrans("−–", "--"))
    return _STATE.sub("", text).strip().rstrip(".").strip()
