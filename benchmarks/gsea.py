"""GSEA of 100 generated rankings against GSEApy and blitzGSEA.

The peers' cost is the same for each ranking, so they are timed on the first one alone. All have
one core but blitzGSEA, which has two because version 1.3.54 fails with one.
"""

import argparse
import sys

import numpy as np
import pandas as pd
from harness import DATAOME, print_table, run_measured, scratch, timed
from threadpoolctl import threadpool_limits

import dataome


def generate_sets(genes, count, rng):
    """Overlapping sets of 15 to 500 genes, with sizes like those of pathway collections."""
    sizes = (15 + rng.lognormal(3.2, 1.1, count)).clip(max=500).astype(int)
    annotated = len(genes) * 2 // 5
    centres = rng.integers(annotated, size=count)
    return {
        f"SET{j:03}": genes[
            (centre + rng.choice(4 * size, size, replace=False)) % annotated
        ].tolist()
        for j, (centre, size) in enumerate(zip(centres, sizes, strict=True))
    }


def write_sets(sets, path):
    path.write_text("".join("\t".join([name, "", *genes]) + "\n" for name, genes in sets.items()))


def main():
    import blitzgsea
    import gseapy

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="5,000 genes and 100 sets")
    width, count = (5000, 100) if parser.parse_args().quick else (19_761, 639)
    rng = np.random.default_rng(0)
    genes = pd.Index([f"G{j}" for j in range(width)], name="gene")
    sets = generate_sets(genes, count, rng)
    rankings = pd.DataFrame(rng.standard_t(8, (width, 100)), genes).add_prefix("contrast")
    for name in rankings:
        for planted in rng.choice(list(sets), 10):
            rankings.loc[sets[planted], name] += rng.normal()
    first = rankings.iloc[:, 0]
    folder = scratch("gsea")
    rankings.to_csv(folder / "ranks.tsv", sep="\t", float_format="%.7g")
    write_sets(sets, folder / "sets.gmt")

    dataome.gsea(first, sets, dataome.RexSettings(seed=1))
    with threadpool_limits(1):
        library, ours = timed(lambda: dataome.gsea(rankings, sets, threads=1))
        rust, theirs = timed(
            lambda: gseapy.prerank(first, sets, permutation_num=1000, threads=1, outdir=None).res2d
        )
        signature = first.reset_index().set_axis([0, 1], axis="columns")
        blitz, _ = timed(
            lambda: blitzgsea.gsea(
                signature, sets, permutations=1000, min_size=15, max_size=500, processes=2
            )
        )
    command, _ = run_measured(
        [
            *(*DATAOME, "gsea", folder / "ranks.tsv", "--gene-sets", folder / "sets.gmt"),
            *("-o", folder / "sets.tsv", "--threads", 1),
        ]
    )
    print(f"Generated: 100 rankings of {width} genes, {count} sets, 1000 permutations.\n")
    rows = [
        ("dataome.gsea", library / 100),
        ("dataome gsea, from file to file", command / 100),
        (f"GSEApy {gseapy.__version__}", rust),
        ("blitzGSEA, two cores", blitz),
    ]
    print_table(
        ["Program", "Seconds per ranking", "× faster than GSEApy", "× faster than blitzGSEA"],
        [(name, each, rust / each, blitz / each) for name, each in rows],
    )
    theirs = theirs.set_index("Term")
    ours = ours[ours["contrast"] == first.name].set_index("gene_set").loc[theirs.index]
    error = (ours["es"] - theirs["ES"]).abs().max()
    correlation = ours["nes"].corr(theirs["NES"].astype(float))
    edges = (ours["leading_edge"] == theirs["Lead_genes"]).mean()
    print(
        f"\nAgainst GSEApy: scores differ by at most {error:.1e}, {edges:.1%} of the leading edges "
        f"are the same, and NES correlate at {correlation:.4f}."
    )
    if error > 1e-3 or correlation < 0.99:
        sys.exit("The results disagree.")


if __name__ == "__main__":
    main()
