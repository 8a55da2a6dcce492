"""Speed, memory and size, beside the peers and in the same run: `make bench`."""
