"""Random alignments for property tests."""

from hypothesis import strategies as st

from ists.alignment import RELATIONS, Alignment, Link, Sentence

WORDS = st.sampled_from(["ferry", "left", "the", "été", "€40", "&", "9", "!", "//", ":", "🙂"])


@st.composite
def alignments(draw, words=WORDS, pair_id="1"):
    a, b = (Sentence(tuple(draw(st.lists(words, min_size=1, max_size=6)))) for _ in "ab")

    def positions(sentence):
        chosen = st.sets(st.integers(0, len(sentence.tokens) - 1), min_size=1)
        return chosen.map(sorted).map(tuple)

    link = st.builds(
        Link,
        positions(a),
        positions(b),
        st.sampled_from(RELATIONS),
        st.sampled_from([1.0, 2.5, 4.0, 5.0]),
        st.sampled_from([(), ("FACT",), ("FACT", "POL")]),
    )
    return Alignment(pair_id, a, b, tuple(draw(st.lists(link, max_size=4))))
