"""Fitting the grade's weights to teachers' marks, and measuring it. This needs no extra."""
