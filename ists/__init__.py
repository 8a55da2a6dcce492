"""Interpretable semantic textual similarity: how alike two sentences are, and why."""

__version__ = "0.1.0"
