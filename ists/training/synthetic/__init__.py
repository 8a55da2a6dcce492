"""Pairs that are made by rule from parsed sentences, so that their labels are known."""
