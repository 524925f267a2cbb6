"""The text formats that carry sample annotation: GEO's, GCT and MAGE-TAB."""

import numpy as np
import pytest

from dataome import DataomeError
from dataome.io.formats.gct import read_cls
from dataome.io.reading import read_raw

SERIES = """!Series_title\t"A title that
goes on"
!Series_geo_accession\t"GSE1"

!Sample_title\t"the "first" one"\t"second"
!Sample_geo_accession\t"GSM1"\t"GSM2"
!Sample_characteristics_ch1\t"age: 5"\t"drug: a: b"
!Sample_characteristics_ch1\t"drug: x"\t"drug: y"
!Sample_platform_id\t"GPL1"\t"GPL1"
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"
"p1"\t1\t2
"p2"\t3\tnull
!series_matrix_table_end
"""

FAMILY = """^SERIES = GSE1
!Series_sample_id = GSM1
!Series_sample_id = GSM2
^PLATFORM = GPL1
!platform_table_begin
ID\tGene Symbol
p2\tB
p1\tA
!platform_table_end
^SAMPLE = GSM1
!Sample_platform_id = GPL1
!Sample_characteristics_ch1 = age: 5; sex: F
!sample_table_begin
ID_REF\tABS_CALL\tVALUE
p1\tP\t1
p2\tA\t3
!sample_table_end
^SAMPLE = GSM2
!Sample_platform_id = GPL1
!sample_table_begin
ID_REF\tVALUE
p2\t
p1\t2
!sample_table_end
"""

GDS = """^DATASET = GDS1
^SUBSET = GDS1_1
!subset_description = ill
!subset_sample_id = GSM2
!subset_type = disease state
^DATASET = GDS1
!dataset_table_begin
ID_REF\tIDENTIFIER\tGSM1\tGSM2
p1\tA\t1\t2
p2\tAI920976\t3\tnull
!dataset_table_end
"""

GCT = (
    "#1.3\n2\t2\t1\t1\nid\tpr_gene_symbol\tGSM1\tGSM2\n"
    "dose\tna\t5\t-666\np1\tA\t1\t2\np2\t-666\t3\tNaN\n"
)

MAGE_TAB = (
    "Hybridization REF\tGSM1\tGSM1\tGSM2\tGSM2\n"
    "Reporter REF\tCHPDetectionPvalue\tCHPSignal\tCHPDetectionPvalue\tCHPSignal\n"
    "p1\t0.1\t1\t0.2\t2\np2\t0.3\t3\t0.4\tNA\n"
)


@pytest.fixture
def read(tmp_path):
    def read_content(content):
        (tmp_path / "study.dat").write_text(content)
        return read_raw(tmp_path / "study.dat")

    return read_content


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("content", [SERIES, FAMILY, GDS, GCT, MAGE_TAB], ids=lambda text: text[:8])
def test_each_format_gives_the_same_matrix(read, content, line_end):
    raw = read(content.replace("\n", line_end))
    assert (list(raw.obs.index), list(raw.var.index)) == (["GSM1", "GSM2"], ["p1", "p2"])
    np.testing.assert_array_equal(raw.load(), [[1, 3], [2, np.nan]])


@pytest.mark.parametrize("content", [SERIES, FAMILY, GDS, GCT], ids=lambda text: text[:8])
def test_a_file_cut_after_any_line_is_refused(read, content):
    lines = content.splitlines(keepends=True)
    for end in range(1, len(lines)):
        with pytest.raises(DataomeError, match="cut short"):
            read("".join(lines[:end]))


def test_characteristics_go_by_their_keys_and_a_repeated_key_keeps_both_values(read):
    raw = read(SERIES)
    assert raw.obs[["title", "age", "drug", "drug-1"]].to_numpy().tolist() == [
        ['the "first" one', "5", "x", ""],
        ["second", "", "a: b", "y"],
    ]
    assert raw.about == {"accession": "GSE1", "title": "A title that goes on", "platform": "GPL1"}


def test_a_series_without_a_table_points_to_the_supplementary_files(read):
    with pytest.raises(DataomeError, match="supplementary files of GSE1"):
        read(SERIES.replace('"p1"\t1\t2\n"p2"\t3\tnull\n', ""))


@pytest.mark.parametrize(
    ("content", "symbols", "column", "values"),
    [
        (FAMILY, ["A", "B"], "sex", ["F", ""]),
        (GDS, ["A", ""], "disease state", ["", "ill"]),
        (GCT, ["A", ""], "dose", ["5", ""]),
    ],
    ids=["family", "gds", "gct"],
)
def test_annotation_in_the_file_is_kept(read, content, symbols, column, values):
    raw = read(content)
    assert (list(raw.var["symbol"]), list(raw.obs[column])) == (symbols, values)


def test_a_cls_file_of_the_same_name_gives_the_classes(read, tmp_path):
    (tmp_path / "study.cls").write_text("2 2 1\n# ALL AML\n1 0\n")
    assert list(read(GCT).obs["class"]) == ["AML", "ALL"]


def test_cls_labels_must_match_the_stated_number(tmp_path):
    (tmp_path / "x").write_text("3 2 1\n# ALL AML\n1 0\n")
    with pytest.raises(DataomeError, match="labels do not match"):
        read_cls(tmp_path / "x")


def test_the_sdrf_that_names_the_samples_describes_them(read, tmp_path):
    header = "Source Name\tArray Data File\tFactor Value [dose]\n"
    (tmp_path / "a").write_text(header + "x\tother.CEL\t9\n")
    (tmp_path / "b").write_text(header + "y\tGSM2.CEL\t2\nx\tGSM1.CEL\t1\n")
    assert list(read(MAGE_TAB).obs["Factor Value [dose]"]) == ["1", "2"]
