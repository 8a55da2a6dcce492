"""Training and export, which need the `train` extra. Nothing here is imported to run a model."""
