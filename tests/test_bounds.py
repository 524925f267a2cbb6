import pytest

from dataome import DataomeError, NetworkSettings, RexSettings, StandardizeSettings
from dataome.cskl.settings import CsklSettings


@pytest.mark.parametrize(
    ("kind", "name", "allowed", "refused", "remedy"),
    [
        (NetworkSettings, "top_edges", [None, 1], [0], "at least 1"),
        (NetworkSettings, "fdr", [1e-9, 1], [0, 1.1, float("nan")], "more than 0 and at most 1"),
        (CsklSettings, "alpha", [0.99], [0, 1], "more than 0 and less than 1"),
        (RexSettings, "hits", [1, 10_000], [0, 10_001], "at least 1 and at most 10,000"),
        (RexSettings, "seed", [0], [-1], "at least 0"),
        (StandardizeSettings, "min_detected", [None, 0, 1], [-0.1], "at least 0 and at most 1"),
    ],
)
def test_settings_take_their_bounds_and_nothing_beyond(kind, name, allowed, refused, remedy):
    for value in allowed:
        assert getattr(kind(**{name: value}), name) == value
    for value in refused:
        with pytest.raises(DataomeError) as error:
            kind(**{name: value})
        assert str(error.value) == f"{name}: cannot be {value}; give {remedy}."
