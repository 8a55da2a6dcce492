"""Tables, and their places in the docs."""

import re
from collections.abc import Sequence
from pathlib import Path

from ists.atomic import atomic_file
from ists.errors import IstsError


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [header, ["---", *["---:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def figure(value: float, unit: str = "") -> str:
    """About three significant digits, and no exponent."""
    decimals = 0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.1 else 3
    return f"{value:,.{decimals}f}{unit}"


def rewrite(page: Path, section: str, content: str) -> None:
    """Replace what stands between `<!-- section -->` and `<!-- /section -->`."""
    opening, closing = f"<!-- {section} -->", f"<!-- /{section} -->"
    text, found = re.subn(
        f"{opening}.*?{closing}",
        lambda _: f"{opening}\n{content}\n{closing}",
        page.read_text(encoding="utf-8"),
        flags=re.DOTALL,
    )
    if not found:
        raise IstsError(f"{page} has no {opening} ... {closing}. Put the two markers back.")
    with atomic_file(page) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")
