"""An aligner that takes raw text and gives finished comparisons."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, tee
from typing import Literal, NamedTuple, overload

from ists.alignment import Alignment, Pair, Sentence
from ists.comparing.analysis import Analysis, assemble
from ists.comparing.finishing import comparison_of
from ists.comparing.pieces import Piece, pieces_of
from ists.comparing.text import Text, read_text, unnumbered
from ists.comparison import Comparison
from ists.errors import IstsError, PairError, pair_error
from ists.meaning import differences
from ists.meaning.relinking import identical
from ists.systems import Aligner, in_one_order

# The most pairs that are taken and not yet answered. An aligner's threads want some hundreds.
_MOST_AHEAD = 500

# Two texts, and perhaps the question or heading that both stand under.
Texts = tuple[str, str] | tuple[str, str, str | None]


class _Plan(NamedTuple):
    a: Text
    b: Text
    pieces: list[Piece]
    pairs: list[Pair]  # the pieces that have two sides


class _Source:
    """A caller's pairs. An error in making them is the caller's, and no fault of a pair."""

    def __init__(self, pairs: Iterable[Texts]) -> None:
        self._waiting = iter(pairs)
        self.taken: deque[Texts] = deque()
        self.ended = False
        self.error: Exception | None = None

    def stretch(self) -> Iterator[Texts]:
        try:
            for pair in self._waiting:
                self.taken.append(pair)
                yield pair
                if len(self.taken) >= _MOST_AHEAD:
                    return
        except Exception as error:
            self.error = error
        self.ended = True


class Model:
    """Compares texts. `ists.load` makes one."""

    def __init__(self, aligner: Aligner) -> None:
        self._aligner = aligner

    def __repr__(self) -> str:
        return f"<ists.Model {self.name}>"

    @property
    def name(self) -> str:
        """The system and the digest of its weights, as in every result."""
        return self._aligner.name

    def compare(self, a: str, b: str, *, context: str | None = None) -> Comparison:
        """How alike two texts are, and why. Raises PairError for an empty or overlong text."""
        (result,) = self.compare_many([(a, b, context)])
        return result

    @overload
    def compare_many(
        self, pairs: Iterable[Texts], errors: Literal["raise"] = ...
    ) -> Iterator[Comparison]: ...

    @overload
    def compare_many(
        self, pairs: Iterable[Texts], errors: Literal["return"]
    ) -> Iterator[Comparison | PairError]: ...

    def compare_many(
        self, pairs: Iterable[Texts], errors: str = "raise"
    ) -> Iterator[Comparison | PairError]:
        """A result for each pair, lazily and in order; much faster than `compare` in a loop.

        A pair that can't be compared raises its PairError once the results before it are out.
        With `errors="return"` the error is yielded in the result's place, and the rest go on.
        """
        if errors not in ("raise", "return"):
            raise IstsError(f"errors must be 'raise' or 'return', not {errors!r}.")
        return self._comparisons(pairs, strict=errors == "raise")

    def analyse_many(
        self, pairs: Iterable[Texts], *, whole: bool = False
    ) -> Iterator[Analysis | PairError]:
        """What `compare_many` builds its results from, in token positions.

        With `whole`, long texts go to the aligner as they are, and not sentence by sentence.
        """
        source = _Source(pairs)
        while not source.ended:
            try:
                for result in self._analyses(source.stretch(), whole):
                    source.taken.popleft()
                    yield result
            except Exception:
                # An aligner reads ahead, so the fault may be that of any pair that it has taken.
                while source.taken:
                    yield self._alone(source.taken.popleft(), whole)
        if source.error:
            raise source.error

    def _alone(self, pair: Texts, whole: bool) -> Analysis | PairError:
        try:
            (result,) = self._analyses([pair], whole)
        except Exception as error:
            return pair_error(error)
        return result

    def _analyses(self, batch: Iterable[Texts], whole: bool) -> Iterator[Analysis | PairError]:
        plans, ahead = tee(_plan(pair, whole) for pair in batch)
        pairs = (pair for plan in ahead if isinstance(plan, _Plan) for pair in plan.pairs)
        alignments = in_one_order(self._align, pairs)
        for plan in plans:
            if isinstance(plan, PairError):
                yield plan
            else:
                own = list(islice(alignments, len(plan.pairs)))
                yield assemble(plan.a, plan.b, plan.pieces, own)

    def _align(self, pairs: Iterable[Pair]) -> Iterator[Alignment]:
        """Alignments with their differences, of pairs that are in canonical order."""
        for alignment in getattr(self._aligner, "align_ordered", self._aligner.align)(pairs):
            if alignment.a.tokens == alignment.b.tokens:  # whatever the aligner says
                yield identical(alignment)
            elif alignment.findings is None:
                yield replace(alignment, findings=differences(alignment))
            else:
                yield alignment

    def _comparisons(
        self, pairs: Iterable[Texts], strict: bool
    ) -> Iterator[Comparison | PairError]:
        name = self.name
        for analysis in self.analyse_many(pairs):
            try:
                result = (
                    analysis if isinstance(analysis, PairError) else comparison_of(analysis, name)
                )
            except Exception as error:
                result = pair_error(error)
            if strict and isinstance(result, PairError):
                raise result
            yield result


def _plan(pair: Texts, whole: bool) -> _Plan | PairError:
    try:
        first, second, *rest = () if isinstance(pair, str | dict) else pair
        (context,) = rest or [None]
    except (TypeError, ValueError):
        return PairError("not_a_pair", "Each item must be two texts, such as (a, b).")
    try:
        a, b = read_text(first, "The first text"), read_text(second, "The second text")
    except PairError as error:
        return error.with_traceback(None)
    a, b = unnumbered(a, b), unnumbered(b, a)
    pieces = [Piece(range(len(a.tokens)), range(len(b.tokens)))] if whole else pieces_of(a, b)
    pairs = [
        Pair(
            str(n),
            Sentence(a.tokens[x.start : x.stop]),
            Sentence(b.tokens[y.start : y.stop]),
            context,
        )
        for n, (x, y) in enumerate(pieces)
        if x and y
    ]
    return _Plan(a, b, pieces, pairs)
