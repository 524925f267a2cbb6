import anndata
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from dataome import DataomeError, StandardizeSettings, standardize
from dataome.io.raw import Raw
from dataome.prepare.gene_activity import gene_activity

GENES = [("A", 5000, 6000, "+"), ("B", 5500, 9000, "-"), ("C", 20_000, 21_000, "+")]


def write_gtf(path, kind="gene"):
    lines = [
        f'1\tx\t{kind}\t{start}\t{end}\t.\t{strand}\t.\tgene_id "E{name}"; gene_name "{name}";\n'
        for name, start, end, strand in GENES
    ]
    path.write_text("#!genome-build test\n" + "".join(lines))
    return path


@pytest.fixture(scope="module")
def gtf(tmp_path_factory):
    return write_gtf(tmp_path_factory.mktemp("genes") / "genes.gtf")


def activity(peaks, gtf):
    """Each cell has one count, in one peak."""
    counts = sparse.identity(len(peaks), format="csr")
    raw = Raw("test", counts, pd.DataFrame(index=peaks), pd.DataFrame(index=peaks))
    result = gene_activity(raw, gtf, "peaks")
    return pd.DataFrame(result.values.load().toarray(), peaks, result.var.index)


@given(st.lists(st.tuples(st.integers(0, 22_000), st.integers(1, 4000)), max_size=20))
def test_a_peak_counts_for_each_gene_or_promoter_that_it_touches(gtf, peaks):
    edges = [(2900, 99), (2900, 100), (10_999, 5), (11_000, 5), (20_500, 1)]
    peaks = [(start, start + length) for start, length in [*peaks, *edges]]
    found = activity([f"chr1:{start}-{end}" for start, end in peaks], gtf)
    for name, first, last, strand in GENES:
        bases = set(range(first - 2000 * (strand == "+"), last + 2000 * (strand == "-") + 1))
        assert list(found[name]) == [not bases.isdisjoint(range(s + 1, e + 1)) for s, e in peaks]


def test_genes_span_their_exons_where_a_file_has_no_gene_lines(gtf, tmp_path):
    peaks = ["1-3100-3200", "chr1_8000_8100", "chr2:5000-6000"]
    assert activity(peaks, write_gtf(tmp_path / "ucsc.gtf", "exon")).equals(activity(peaks, gtf))


def test_peaks_are_standardised_as_genes(gtf):
    peaks = pd.DataFrame(
        index=[f"chr1:{start}-{start + 200}" for start in range(1000, 22_000, 500)]
    )
    counts = np.random.default_rng(0).poisson(0.3, (60, len(peaks)))
    cells = pd.DataFrame(index=[f"c{i}" for i in range(60)])
    data = anndata.AnnData(sparse.csr_matrix(counts), cells, peaks)
    assert list(standardize(data, settings=StandardizeSettings(gtf=gtf)).features) == list("ABC")


def test_another_genome_or_no_gtf_is_refused(gtf, tmp_path):
    with pytest.raises(DataomeError, match="none of its peaks"):
        activity(["2L:5000-6000"], gtf)
    (tmp_path / "genes.bed").write_text("chr1\t5000\t6000\tA\n")
    with pytest.raises(DataomeError, match="not a whole GTF"):
        activity(["chr1:5000-6000"], tmp_path / "genes.bed")
