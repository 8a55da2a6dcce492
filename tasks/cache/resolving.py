"""One run has one spelling: a task settles its parameters before Luigi or the key sees them."""

from typing import Any

import luigi

from ists.errors import IstsError


class Alias(luigi.Parameter[str]):
    """Another flag for the parameter `target`. It is empty once the task is made."""

    def __init__(self, target: str) -> None:
        self.target, self.target_flag = target, "--" + target.replace("_", "-")
        description = f"the same as {self.target_flag}"
        super().__init__(default="", significant=False, positional=False, description=description)


class Resolving(luigi.Task):
    @classmethod
    def respelt(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Some or all parameters, with each that only stands for another turned into that one."""
        declared = dict(cls.get_params())
        for name, alias in declared.items():
            if isinstance(alias, Alias) and values.get(name):
                target = declared[alias.target]
                wanted = target.normalize(values[name])
                if values.get(alias.target, wanted) not in (target._default, wanted):
                    raise IstsError(f"--{name} and {alias.target_flag} disagree. Give only one.")
                values = values | {alias.target: wanted, name: ""}
        return values

    @classmethod
    def resolve(cls, values: dict[str, Any]) -> dict[str, Any]:
        """The parameters to change: defaults that depend on others, and needless choices."""
        return {}

    @classmethod
    def get_param_values(cls, params: Any, args: Any, kwargs: Any) -> list[tuple[str, Any]]:
        given = super().get_param_values(params, args, kwargs)  # type: ignore[no-untyped-call]
        values = cls.respelt(dict(given))
        return list((values | cls.resolve(values)).items())
