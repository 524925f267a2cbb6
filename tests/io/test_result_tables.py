import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dataome.io.tables import read_table, write_table


@pytest.mark.parametrize("name", ["t.tsv", "t.parquet"])
def test_ids_and_tiny_p_values_survive(tmp_path, name):
    table = pd.DataFrame({"id": ["007", "NA", "=1+1"], "p": [1e-200, np.nan, 0.5], "n": [1, 2, 3]})
    write_table(table, tmp_path / name)
    pd.testing.assert_frame_equal(
        read_table(tmp_path / name, text=["id"]), table, check_dtype=False
    )


@given(st.lists(st.text("a1'=+-@\"\t\n é", max_size=5), min_size=1))
def test_any_text_comes_back(tmp_path_factory, words):
    path = tmp_path_factory.mktemp("table") / "t.tsv"
    write_table(pd.DataFrame({"id": words, "n": 1}), path)
    assert list(read_table(path, text=["id"])["id"]) == words


def test_text_is_never_a_formula(tmp_path):
    write_table(pd.DataFrame({"=a": ["=A1", "-/-", "@x", "-1.5", "a=b"]}), tmp_path / "t.tsv")
    assert (tmp_path / "t.tsv").read_text().split() == ["'=a", "'=A1", "'-/-", "'@x", "-1.5", "a=b"]
