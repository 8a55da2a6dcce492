"""Annotators, chunkers and chunk rules."""
