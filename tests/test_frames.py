"""`compare_frame`: a batch for pandas."""

import pandas as pd
import pytest

import ists


def test_a_frame_keeps_its_index_and_types_and_gains_the_results():
    frame = pd.DataFrame(
        {"n": [1, 2, 3], "a": ["Two cats sat", None, "None"], "b": ["Three cats sat", "x", pd.NA]},
        index=["k", "k", "j"],
    )
    untouched = frame.copy()
    result = ists.compare_frame(frame)
    pd.testing.assert_frame_equal(frame, untouched)
    pd.testing.assert_frame_equal(result[["n", "a", "b"]], frame)
    expected = ists.compare("Two cats sat", "Three cats sat").to_dict()
    first = result.iloc[0]
    assert first["ists_similarity"] == expected["similarity"]
    for name in ("links", "differences", "verdict", "same_probability"):
        assert first[f"ists_{name}"] == expected[name]
    assert result["ists_error"].str.startswith("empty", na=False).tolist() == [False, True, True]
    assert result["ists_similarity"].dtype == float


def test_unclear_columns_are_asked_for_and_labels_need_not_be_text():
    frame = pd.DataFrame([["A cat sat down", "A dog sat down", "A cat sat down"]])
    with pytest.raises(ists.IstsError, match="a=COLUMN"):
        ists.compare_frame(frame)
    assert ists.compare_frame(frame, 0, 2)["ists_similarity"].tolist() == [5]


def test_an_empty_frame_gets_the_columns():
    result = ists.compare_frame(pd.DataFrame({"a": [], "b": []}))
    assert (len(result), "ists_similarity" in result) == (0, True)


def test_a_row_has_the_result_of_its_nearest_reference():
    frame = pd.DataFrame({"x": ["It rose.", None], "y": ["It fell."] * 2, "b": ["It fell."] * 2})
    assert ists.compare_frame(frame, ["x", "y"], "b")["ists_verdict"].tolist() == ["same"] * 2
