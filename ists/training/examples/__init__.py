"""Training examples: what one holds, and which a build draws."""
