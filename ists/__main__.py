"""`python -m ists` is the `ists` command."""

import sys

from ists.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
