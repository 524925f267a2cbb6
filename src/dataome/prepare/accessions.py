"""The assay accessions in a dataset's sample names and annotation."""

import re
from collections import defaultdict

import pandas as pd

# GEO samples, and the runs and experiments of SRA, ENA and DDBJ. A BioSample, a patient or a cell
# line may be measured many times, so its id shows nothing.
_ACCESSION = re.compile(r"(?<![A-Za-z])(?:GSM\d+|[SED]R[RX]\d{6,})")
_ABOUT_OTHER_SAMPLES = re.compile(
    "control|match|pair|refer|input|baseline|replicate|protocol|processing|descr|comment$|note",
    re.IGNORECASE,
)


def assay_accessions(obs: pd.DataFrame) -> dict[str, str]:
    """Each accession that belongs to exactly one sample, with that sample's name."""
    names = obs.index.astype(str).tolist()
    columns = [
        column.tolist()
        for name, column in obs.items()
        if column.dtype.kind not in "fiub" and not _ABOUT_OTHER_SAMPLES.search(str(name))
    ]
    holders = defaultdict(set)
    for name, *cells in zip(names, *columns, strict=True):
        for accession in _ACCESSION.findall(" ".join(map(str, [name, *cells]))):
            holders[accession].add(name)
    return {accession: found.pop() for accession, found in holders.items() if len(found) == 1}
