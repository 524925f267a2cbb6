"""Which columns of a table are samples, which describe the features, and which are left out."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from dataome.io.delimited import plain_name
from dataome.io.formats import vocabulary

METHYLATED, UNMETHYLATED = "methylated", "unmethylated"

_MEASURES = {
    "counts": r"(raw[ _.]?)?(read[ _.]?|expected[ _.]?)?counts?|raw|(total[ _.]gene[ _.])?reads",
    "beta": r"(avg[ _.])?beta([ _.]?value)?",
    METHYLATED: r"meth(ylated)?([ _.]?(signal|intensity))?|signal[ _.]b",
    UNMETHYLATED: r"unmeth(ylated)?([ _.]?(signal|intensity))?|signal[ _.]a",
    "TPM": r"tpm",
    "FPKM": r"[fr]pkm",
    "CPM": r"[cr]pm",
    "LFQ intensity": r"lfq[ _.]intensity",
    "signal": r"(avg[ _.])?signal",
    "intensity": r"intensity",
    "plain": r"(?!)",
    "normalised": r"norm(ali[sz]ed)?([ _.]?(counts?|signal))?|rlog|vst|log2?[ _.]?([ct]pm|[fr]pkm)",
    "other": r"cov(erage)?|conf[ _.](lo|hi)|ibaq|(unique[ _.])?peptides|ms[/.]ms[ _.]count"
    r"|unique[ _.]gene[ _.]reads|gene[ _.]length|expression[ _.]values?",
}
"""What a table may give for each sample, side by side, with the most useful first."""

_ANY = "|".join(f"(?:{pattern})" for pattern in _MEASURES.values())
_AFTER = re.compile(rf"(?i)(?P<sample>.+?)[-_.: ]*[-_.: (](?P<measure>{_ANY})\)?")
_BEFORE = re.compile(rf"(?i)(?P<measure>{_ANY})[-_.: ]+(?P<sample>.+)")
_GROUP = re.compile(r"(?i)(norm|cov|raw|beta|meth)[-_. ]+(rep[-_. ]?)?\d+")
"""Numbered samples of groups that only sound like measures: normal, COVID, RAW 264.7, β cells."""
_MOST_JUDGED = 20_000


@dataclass(frozen=True)
class Roles:
    """The columns of ``values`` and of ``texts``; the others are skipped.

    Where a table has several measures of each sample, ``measure`` is the one taken, and ``samples``
    names the columns without it. ``unmethylated`` gives each methylated signal's counterpart.
    """

    values: list[int]
    texts: list[int]
    program: str | None = None
    measure: str | None = None
    samples: dict[int, str] | None = None
    unmethylated: dict[int, int] | None = None


def is_corner(cell: str) -> bool:
    name = plain_name(cell)
    return bool(vocabulary.ID_COLUMN.fullmatch(name) or vocabulary.SAMPLE_COLUMN.fullmatch(name))


def find_roles(names: Sequence[str], numeric: Sequence[int], worded: Sequence[int]) -> Roles:
    """``numeric`` are the columns that hold mostly numbers, and ``worded`` those with any words."""
    keys = [plain_name(name) for name in names]
    words, numbers = set(worded), set(numeric)
    texts, values, first_words = [], [], min(words, default=0)
    # Ids stand first, even numeric ones, unless a later column of words is named as such.
    has_leading_ids = (
        is_corner(names[0])
        or keys[0].endswith(("id", "ids"))
        or not {0, 1} <= numbers
        or not any(j and is_corner(names[j]) for j in words if j < len(names))
    )
    for j, (name, key) in enumerate(zip(names, keys, strict=True)):
        if j and vocabulary.QUALITY_COLUMN.search(name):
            continue
        if (
            (j in words and (j not in numbers or is_corner(name)))
            or (j == 0 and has_leading_ids)
            or (j < first_words <= 3 and vocabulary.ROW_NUMBERS.fullmatch(key))
            or vocabulary.ANNOTATION_COLUMN.fullmatch(key)
        ):
            texts.append(j)
        elif name or j in numbers:
            values.append(j)
    for quantifier, (counts, telltales) in vocabulary.QUANTIFIERS.items():
        if counts in keys and telltales.issubset(keys):
            return Roles([keys.index(counts)], texts, quantifier)
    program = "featurecounts" if keys[1:6] == ["chr", "start", "end", "strand", "length"] else None
    if exported := [j for j in values if vocabulary.MEASURE_SUFFIX.search(names[j])]:
        return Roles(exported, texts, program)
    if len(values) > _MOST_JUDGED:
        return Roles(values, texts, program)
    derived = _derived(names, keys, values)
    values, texts = [j for j in values if j not in derived], sorted({*texts, *derived})
    return _one_measure(names, values, texts) or Roles(values, texts, program)


def _derived(names: Sequence[str], keys: Sequence[str], values: Sequence[int]) -> set[int]:
    """The columns that were worked out from the samples: means, fold changes and statistics."""
    found = {j for j in values if vocabulary.STATISTIC_COLUMN.search(names[j])}
    if any(map(vocabulary.TEST_COLUMN.fullmatch, keys)):
        # B and F are statistics, unless the samples are lettered too.
        lettered = {"A", "C"} <= set(names)
        statistics = {"t", "stat", "LR", "z", *(() if lettered else ("B", "F"))}
        found |= {j for j in values if names[j] in statistics}
    summaries = {j for j in values if vocabulary.SUMMARY_COLUMN.search(names[j])}
    # Without samples beside them, fold changes or means are what was measured.
    return found | summaries if len(values) - len(found | summaries) > 1 else found


def _one_measure(names: Sequence[str], values: Sequence[int], texts: list[int]) -> Roles | None:
    """The best of several measures, such as counts beside FPKM; None if there is only one."""
    columns: dict[str, dict[str, int]] = defaultdict(dict)
    for j in values:
        measure, sample = "plain", names[j]
        match = _AFTER.fullmatch(sample) or _BEFORE.fullmatch(sample)
        if match and not _GROUP.fullmatch(sample):
            fits = (m for m, p in _MEASURES.items() if re.fullmatch(f"(?i){p}", match["measure"]))
            measure, sample = next(fits), match["sample"].strip("[]")
        columns[measure].setdefault(sample, j)

    def is_repeated(measure: str) -> bool:
        own = columns[measure].keys()
        others = (other for name, other in columns.items() if name != measure)
        return any(len(own & other) > max(len(own) / 2, 1) for other in others)

    repeated = [measure for measure in _MEASURES if measure in columns and is_repeated(measure)]
    if not repeated or repeated[0] in ("normalised", "other"):
        return None
    best = repeated[0]
    chosen, pairs = columns[best], None
    if best == METHYLATED and (others := columns.get(UNMETHYLATED)):
        chosen = {sample: j for sample, j in chosen.items() if sample in others}
        pairs = {j: others[sample] for sample, j in chosen.items()}
    samples = {j: sample for sample, j in chosen.items()}
    taken = sorted([*samples, *(pairs or {}).values()])
    return Roles(taken, texts, None, "beta" if pairs else best, samples, pairs)
