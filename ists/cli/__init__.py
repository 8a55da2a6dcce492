"""The `ists` command."""
