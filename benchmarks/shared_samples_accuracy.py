"""How often reused samples are found, and how often datasets without any are flagged.

Copies are cut from the values of real studies, altered, renamed and standardised on their own.
"""

import argparse
import logging
from collections import defaultdict
from itertools import combinations
from math import comb
from pathlib import Path

import numpy as np
import pandas as pd
from harness import print_table

from dataome import Dataset, find_shared_samples, read_samplesheet, standardize
from dataome.io.reading import read_raw
from dataome.parallel import progress, random_stream
from dataome.prepare.fingerprints import fingerprint

ROOT = Path(__file__).resolve().parents[1]


def quantiles(values):
    ranks = pd.DataFrame(values).rank(axis=1, method="min").to_numpy(int) - 1
    return np.sort(values, axis=1).mean(axis=0)[ranks]


def prints(values, features, rows):
    obs = pd.DataFrame(index=[str(row) for row in rows])
    return fingerprint(Dataset.from_values("", values, features=features, obs=obs))


def from_file(raw, rows, scale, *, alter=None):
    """A subset as a second depositor would publish it, from the file's own values."""
    values = raw.values.load()[rows]
    frame = pd.DataFrame((alter(values) if alter else values).T, raw.var.index, map(str, rows))
    return fingerprint(standardize(frame, scale=scale, samples_in="columns"))


def copies(study, raw, scale, rng):
    """Each kind of copy, as its fingerprints."""
    values, features = study.values.load(), study.features
    order = rng.permutation(len(values))
    half, ten = order[: len(order) // 2], order[:10]
    yield "Half, standardised anew", from_file(raw, half, scale)
    if scale == "log":
        changed = from_file(raw, ten, "linear", alter=lambda x: 2 ** x.clip(-20, 20))
    else:
        changed = from_file(raw, ten, "log", alter=lambda x: np.log2(x.clip(0) + 16))
    yield "10 samples, log made linear or linear made log", changed
    for size in (10, 5, 3):
        rows = order[:size]
        yield (
            f"{size} samples, quantile-normalised",
            prints(quantiles(values[rows]), features, rows),
        )
    scaled = values[ten] * rng.lognormal(0, 1, len(features)) + rng.normal(0, 3, len(features))
    yield "10 samples, each gene rescaled", prints(scaled, features, ten)
    batches = [quantiles(values[rows]) for rows in np.array_split(half, 2)]
    corrected = np.vstack([(x - x.mean(axis=0)) / (x.std(axis=0) + 0.01) for x in batches])
    yield "Half, corrected as two batches", prints(corrected, features, half)
    z = study.z_scores()
    group = np.linalg.eigh(z @ z.T)[1][:, -1].argsort()[:6]
    yield "6 samples from one end of the first axis", prints(values[group], features, group)
    for label, columns in [
        ("most variable", study.std.argsort()[-1000:]),
        ("random", rng.permutation(len(features))[:1000]),
    ]:
        part = quantiles(values[ten][:, columns])
        yield f"10 samples, 1,000 {label} genes, quantiles", prints(part, features[columns], ten)
    noisy = values[ten] + 0.5 * study.std * rng.standard_normal((len(ten), len(features)))
    yield "10 samples, noise of half a deviation", prints(quantiles(noisy), features, ten)


def splits(study, rng):
    """Pairs cut from one study, and whether they share samples."""
    values, features = study.values.load(), study.features
    order = rng.permutation(len(values))
    middle = len(order) // 2
    for label, first, second in [
        ("Halves with 3 samples in common", order[: middle + 3], order[middle:]),
        ("Halves with 1 sample in common", order[: middle + 1], order[middle:]),
        ("The same 4 samples", order[:4], order[:4]),
        ("Halves of one study", order[:middle], order[middle:]),
        ("Alternate samples of one study", np.sort(order)[::2], np.sort(order)[1::2]),
        ("5 samples and the rest of their study", order[:5], order[5:]),
        *((f"Two sets of {n} from one study", order[:n], order[n : 2 * n]) for n in (3, 5, 8)),
    ]:
        a = prints(quantiles(values[first]), features, first)
        yield label, bool({*first} & {*second}), a, prints(values[second], features, second)


def controls(studies, rng):
    """Collections in which no two datasets share a sample."""
    shuffled = {
        s.id: prints(s.values.load(), rng.permutation(s.features), range(len(s.obs)))
        for s in studies
    }
    yield "Studies with shuffled genes", shuffled
    wide = [s for s in studies if s.record["scale"] == "log" and len(s.features) >= 12_000]
    genes = sorted(set.intersection(*(set(s.features) for s in wide)))
    pool = np.vstack([s.z_scores()[:, s.features.get_indexer(genes)] for s in wide])
    cuts = np.cumsum([len(s.obs) for s in wide])[:-1]
    for _ in range(3):
        hands = enumerate(np.split(rng.permutation(len(pool)), cuts))
        yield (
            "Pooled samples dealt out again",
            {str(i): prints(pool[h], genes, h) for i, h in hands},
        )
    for programmes in (1, 3, 10, 30):
        loadings = rng.normal(size=(programmes, 2000)) / programmes**0.5
        planted = {}
        for i, size in enumerate([3, 4, 6, 10, 20, 50] * 4):
            noise = rng.normal(0, rng.uniform(0.3, 1.5), (size, 2000))
            signal = rng.normal(size=(size, programmes)) @ loadings
            planted[str(i)] = prints(signal + noise, None, range(size))
        yield "Generated, 3 to 50 samples, the same programmes", planted


def main():
    real = ROOT.parent / "shared/data/bulk/samplesheet.csv"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sheet", default=real if real.exists() else ROOT / "test-data" / real.name
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true")
    options = parser.parse_args()
    logging.disable()
    rows = read_samplesheet(options.sheet).rows.set_index("id").iloc[: 8 if options.quick else None]
    studies, originals = [], {}
    found, flagged, listed = defaultdict(list), defaultdict(lambda: np.zeros(2, int)), np.zeros(3)
    for name, row in progress(list(rows.iterrows()), "Studies"):
        rng = random_stream(options.seed, name)
        study = standardize(row["path"], identifier=name, scale=row["scale"])
        studies.append(study)
        originals[name] = fingerprint(study)
        original = prints(study.values.load(), study.features, range(len(study.obs)))
        for label, copy in copies(study, read_raw(row["path"]), row["scale"], rng):
            table = find_shared_samples({"a": original, "b": copy})
            found[label].append((name, len(table) > 0))
            right = (table["sample_a"] == table["sample_b"]).sum()
            listed += right, len(table), sum(len(panel.samples) for panel in copy.panels)
        for label, overlap, a, b in splits(study, rng):
            hit = len(find_shared_samples({"a": a, "b": b})) > 0
            if overlap:
                found[label].append((name, hit))
            else:
                flagged[label] += hit, 1

    pairs = find_shared_samples(originals).groupby(["a", "b"]).size()
    family = rows["family"] if "family" in rows else rows.index.to_series()
    for a, b in combinations(sorted(originals), 2):
        if family[a] != family[b]:
            flagged["Studies of different families"] += (a, b) in pairs, 1
    for label, collection in controls(studies, random_stream(options.seed, "controls")):
        hits = find_shared_samples(collection).groupby(["a", "b"]).ngroups
        flagged[label] += hits, comb(len(collection), 2)

    table = []
    for label, trials in found.items():
        missed = [name for name, hit in trials if not hit]
        names = ", ".join(missed) if len(missed) <= 3 else "…"
        table.append([label, f"{len(trials) - len(missed)} of {len(trials)}", names])
    print_table(["Shared samples", "Pairs found", "Missed"], table)
    print()
    table = [[label, f"{hits} of {total:,}"] for label, (hits, total) in flagged.items()]
    print_table(["No shared samples", "Pairs flagged"], table)
    right, reported, copied = listed.astype(int)
    print(f"\nOf {copied:,} copied samples, {right:,} are listed with their original,", end=" ")
    print(f"and {reported - right} with another sample.")
    for (a, b), count in pairs.items():
        print(f"{a} and {b} share {count} samples.")


if __name__ == "__main__":
    main()
