"""Training the two networks. It needs the `train` extra, and only stages import it."""
