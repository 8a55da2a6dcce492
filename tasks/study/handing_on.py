"""A stage that only hands the experiment's parameters on, and still shows them in its name."""

from functools import cached_property

from tasks.cache.stage import Stage
from tasks.joint.experiment import HANDED_ON, Experiment


class HandingOn(Experiment, Stage):
    @cached_property
    def settings_behind(self) -> dict[str, str]:
        """The experiment's parameters that some earlier stage used. None is a path."""
        used = {item for earlier in self.ancestors for item in earlier.keyed_parameters.items()}
        given = self.to_str_params()
        return {n: given[n] for n in HANDED_ON if given[n] and (n, given[n]) in used}

    @cached_property
    def changed_settings(self) -> dict[str, str]:
        """Those of them that are not at their default."""
        defaults = {name: parameter._default for name, parameter in self.get_params()}
        behind = self.settings_behind.items()
        return {name: value for name, value in behind if self.param_kwargs[name] != defaults[name]}

    @cached_property
    def shown_parameters(self) -> dict[str, str]:
        return self.keyed_parameters | self.settings_behind
