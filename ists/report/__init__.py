"""The study as tables, sentences, plots and one page. Everything here takes plain data."""
