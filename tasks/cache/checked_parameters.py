"""Luigi parameters that refuse a bad value at once, naming its flag and the values that would do.

A `Resolving` task settles its parameters before Luigi or the key sees them, so one run has one key.
"""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

import luigi

from ists.errors import IstsError

T = TypeVar("T")


def flag_of(name: str) -> str:
    return "--" + name.replace("_", "-")


class _Checked(luigi.Parameter[T]):
    """Values from the command line and from Python both pass through `normalize`."""

    flag = "the parameter"

    def __set_name__(self, owner: type, name: str) -> None:
        super().__set_name__(owner, name)  # type: ignore[no-untyped-call]
        self.flag = flag_of(name)

    def refuse(self, value: object, wanted: str) -> IstsError:
        return IstsError(f"{self.flag} can't be {value!r}. Give {wanted}.")

    def number(self, value: Any, kind: type, minimum: float) -> Any:
        with suppress(ValueError):
            if minimum <= (number := kind(str(value))) < math.inf:
                return number
        whole = "whole " if kind is int else ""
        raise self.refuse(value, f"a {whole}number that is {minimum} or more")


class Amount(_Checked[Any]):
    """A number. One whose default is None may also be empty, or `all`."""

    kind: type = float

    def __init__(self, default: float | None, minimum: float = 0, **options: Any) -> None:
        super().__init__(default=default, **options)
        self.minimum = minimum

    def normalize(self, x: Any) -> Any:
        is_unset = self._default is None and x in (None, "", "all")
        return None if is_unset else self.number(x, self.kind, self.minimum)

    def serialize(self, x: float | None) -> str:
        return "" if x is None else str(x)


class Count(Amount):
    kind = int

    def __init__(self, default: int | None, minimum: int = 1, **options: Any) -> None:
        super().__init__(default, minimum, **options)


class OneOf(_Checked[str]):
    """The first choice is the default, unless another is named."""

    def __init__(self, choices: Sequence[str], default: str = "", description: str = "") -> None:
        super().__init__(
            default=default or choices[0], description=f"{description} ({', '.join(choices)})"
        )
        self.choices = choices

    def normalize(self, x: Any) -> str:
        if x not in self.choices:
            raise self.refuse(x, f"one of {', '.join(self.choices)}")
        return str(x)


class Names(_Checked[tuple[Any, ...]]):
    """Names with commas between them, or as a JSON list. No `choices` allows any."""

    def __init__(self, choices: Sequence[str] = (), ordered: bool = True, **options: Any) -> None:
        super().__init__(**{"default": (), **options})
        self.choices, self.ordered = choices, ordered

    def parts(self, x: Any) -> list[str]:
        given = x.split(",") if isinstance(x, str) else x
        return [name for part in given if (name := str(part).strip(" []\"'"))]

    def normalize(self, x: Any) -> tuple[Any, ...]:
        names = self.parts(x)
        if self.choices and not set(names) <= set(self.choices):
            raise self.refuse(x, f"some of {', '.join(self.choices)}, with commas between them")
        return tuple(dict.fromkeys(names) if self.ordered else sorted(set(names)))

    def serialize(self, x: tuple[Any, ...]) -> str:
        return ",".join(map(str, x))


class Counts(Names):
    """Whole numbers with commas between them. They are sorted."""

    def __init__(self, minimum: int, **options: Any) -> None:
        super().__init__(**options)
        self.minimum = minimum

    def normalize(self, x: Any) -> tuple[int, ...]:
        return tuple(sorted({self.number(part, int, self.minimum) for part in self.parts(x)}))


class Cosines(Names):
    """The multi-chunk aligner's three thresholds. None, the default, has them tuned."""

    def __init__(self, paper: tuple[float, ...]) -> None:
        super().__init__(description="pair,low,high or paper; by default tuned")
        self.named = {"tuned": (), "paper": paper}

    def normalize(self, x: Any) -> tuple[float, ...]:
        cosines = tuple(self.number(n, float, -1) for n in self.named.get(str(x), self.parts(x)))
        if cosines and (len(cosines) != 3 or cosines[1] > cosines[2]):
            raise self.refuse(x, "paper, tuned, or pair,low,high with low up to high (0.3,0.3,0.7)")
        return cosines


class Alias(luigi.Parameter[str]):
    """Another flag for the parameter `target`. It is empty once the task is made."""

    def __init__(self, target: str) -> None:
        self.target, description = target, f"the same as {flag_of(target)}"
        super().__init__(default="", significant=False, positional=False, description=description)


class Resolving(luigi.Task):
    @classmethod
    def without_aliases(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Some or all parameters, with each that only stands for another turned into that one."""
        declared = dict(cls.get_params())
        for name, alias in declared.items():
            if isinstance(alias, Alias) and values.get(name):
                target, flag = declared[alias.target], flag_of(alias.target)
                wanted = target.normalize(values[name])
                if values.get(alias.target, wanted) not in (target._default, wanted):
                    raise IstsError(f"--{name} and {flag} disagree. Give only one.")
                values = values | {alias.target: wanted, name: ""}
        return values

    @classmethod
    def values_of(cls, flags: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the flags that are its parameters, with the values that a task would hold."""
        declared = dict(cls.get_params())
        values = {k: declared[k].normalize(x) for k, x in flags.items() if k in declared}
        return cls.without_aliases(values)

    @classmethod
    def resolve(cls, values: dict[str, Any]) -> dict[str, Any]:
        """The parameters to change: defaults that depend on others, and needless choices."""
        return {}

    @classmethod
    def get_param_values(cls, params: Any, args: Any, kwargs: Any) -> list[tuple[str, Any]]:
        given = super().get_param_values(params, args, kwargs)  # type: ignore[no-untyped-call]
        values = cls.without_aliases(dict(given))
        return list((values | cls.resolve(values)).items())

    if TYPE_CHECKING:  # Luigi's own has no types

        def clone(self, cls: type[T] | None = None, **parameters: Any) -> T: ...
