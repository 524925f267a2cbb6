"""Files between steps that are damaged or of the wrong kind, and bad datasets among good ones."""

import numpy as np
import pandas as pd
import pytest
from factor_models import GENES

DAMAGE = {
    "empty": lambda content, _: b"",
    "cut": lambda content, _: content[:-30],
    "overwritten": lambda content, _: content[:100] + b"\xff\n\0" * 60 + content[280:],
    "a matrix": lambda _, made: (made / "sheet.csv").read_bytes(),
    "another step's": lambda content, made: next(
        other
        for other in ((made / name).read_bytes() for name in ("library.h5", "block.parquet"))
        if other != content
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(
    ("line", "source"),
    [
        ("decompose BAD", "standardized/t0s0.h5ad"),
        ("contrasts BAD", "standardized/t0s0.h5ad"),
        ("query BAD --library IN/library.h5", "standardized/t0s0.h5ad"),
        ("query IN/t0s0.tsv --library BAD", "library.h5"),
        ("cskl BAD IN/signatures/t0s1.h5ad", "signatures/t0s0.h5ad"),
        ("adc BAD IN/standardized/t0s1.h5ad", "correlations.h5ad"),
        ("bootstrap BAD", "block.tsv"),
        ("bootstrap BAD", "block.parquet"),
        ("build-network BAD", "pairs.tsv"),
    ],
)
def test_a_bad_file_is_named_and_nothing_is_written(
    cli, words, made, tmp_path, line, source, damage
):
    bad = tmp_path / "bad.dat"
    bad.write_bytes(DAMAGE[damage]((made / source).read_bytes(), made))
    message = cli.fails(*words(f"{line} -o OUT/x".replace("BAD", str(bad))))
    assert message.startswith(f"dataome: error: {bad}: ")
    assert message.isprintable()
    assert not (tmp_path / "out").exists()


def test_a_repeated_column_is_refused(cli, words, tmp_path):
    (tmp_path / "groups.tsv").write_text("group\ta\tb\ta\ng\tt0s0\tt0s1\tt0s2\n")
    line = f"explain IN/signatures --groups {tmp_path}/groups.tsv -o OUT/x"
    assert "several columns named 'a'" in cli.fails(*words(line))


@pytest.mark.parametrize(
    "line",
    [
        "cskl {} IN/signatures/t0s1.h5ad",
        "cskl IN/signatures/t0s1.h5ad --against {}",
        "explain {} IN/signatures/t0s1.h5ad",
        "build-library {} IN/signatures/t0s1.h5ad",
    ],
)
def test_signatures_with_different_parameters_do_not_mix(cli, words, tmp_path, line):
    cli(*words(f"decompose IN/standardized/t0s0.h5ad --alpha 0.8 -o {tmp_path}/other.h5ad"))
    message = cli.fails(*words(line.format(tmp_path / "other.h5ad") + " -o OUT/x"))
    assert "alpha" in message
    assert "0.8" in message


def test_no_dataset_that_is_kept_can_stop_a_later_step(cli, made, tmp_path, monkeypatch):
    monkeypatch.setattr("dataome.report.figures.write_figures", lambda *_: None)
    rng = np.random.default_rng(0)
    usual = pd.DataFrame(rng.normal(8, 1, (len(GENES), 8)), GENES).add_prefix("s")
    refused = {"narrow": usual[:3], "vast": usual * 1e25, "faint": usual * 1e-42}
    kept = {
        "three samples": usual.iloc[:, :3],
        "four genes": usual[:4],
        "one axis": usual * 0 + np.outer(usual["s0"], usual.iloc[0]),
        "foreign": usual.rename(index=str.lower),
        "a value for each sample": usual.T.rename(columns=str.lower, index="G{}".format),
    }
    rows = [{"id": name, "path": made / f"{name}.tsv"} for name in ("t0s0", "t0s1", "t1s0")]
    for name, table in (refused | kept).items():
        table.to_csv(tmp_path / name, sep="\t", index_label="gene")
        design = pd.DataFrame({"sample": table.columns, "dose": range(table.shape[1])})
        design.to_csv(tmp_path / f"{name}.csv", index=False)
        rows.append({"id": name, "path": name, "samples": f"{name}.csv", "factors": "dose"})
    pd.DataFrame(rows).assign(scale="log").to_csv(tmp_path / "sheet.csv", index=False)
    (tmp_path / "sets.gmt").write_text("\t".join(["set", "", *GENES[:40]]) + "\n")

    options = ["--methods", "cskl,adc,rex", "--gene-sets", tmp_path / "sets.gmt", "--skip-invalid"]
    cli("run", tmp_path / "sheet.csv", "-o", tmp_path / "out", *options)
    assert set(pd.read_table(tmp_path / "out/skipped.tsv")["id"]) == set(refused)
    assert set(pd.read_table(tmp_path / "out/datasets.tsv")["id"]) >= set(kept)
