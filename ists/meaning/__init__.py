"""Plain rules about meaning, for where they are surer than a network."""

from ists.meaning.correction import correct

__all__ = ["correct"]
