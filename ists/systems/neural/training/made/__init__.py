"""Pairs made by rule, for what the gold data lacks."""
