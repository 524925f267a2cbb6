"""Sample tables, gene sets and id maps as people save them."""

import gzip

import openpyxl
import pytest

from dataome import DataomeError
from dataome.io.delimited import read_user_table
from dataome.io.gene_sets import read_gene_sets
from dataome.io.platforms import read_annotation

TABLE = "sample,group,age\n007,tumour,1.5\nNA,normal é,\n"


@pytest.fixture
def saved(tmp_path):
    def save(content, name="input.dat"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


SAVED = {
    "clean": TABLE,
    "tabs": TABLE.replace(",", "\t"),
    "european": "sep=;\n" + TABLE.replace(",", ";").replace("1.5", "1,5"),
    "windows": "\ufeff" + TABLE.replace("\n", "\r\n"),
    "mac": TABLE.replace("\n", "\r").replace("é", "e\u0301"),
    "spaces": TABLE.replace(",", " , "),
    "title": "My study\nExported,today\n,,\n" + TABLE,
    "groups above": "who,what,what\n" + TABLE,
    "comment": "# one, two\n" + TABLE + "# done\n",
    "spare separators": TABLE.replace("\n", ",\n") + ",,,\n",
    "short last row": TABLE.replace("é,", "é"),
    "gzip": gzip.compress(TABLE.encode()),
}


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_table(saved, way):
    table = read_user_table(saved(SAVED[way]), expect=["Sample", "Group"])
    assert table.to_dict("list") == {
        "sample": ["007", "NA"],
        "group": ["tumour", "normal é"],
        "age": ["1.5", ""],
    }


def test_rows_know_their_lines(saved):
    assert list(read_user_table(saved("Title\n\n" + TABLE)).index) == [4, 5]


def test_r_leaves_the_first_column_unnamed(saved):
    table = read_user_table(saved('"group"\t"age"\n"s1"\t"a"\t1\n"s2"\t"b"\t2\n'))
    assert (list(table.columns[1:]), list(table.iloc[:, 0])) == (["group", "age"], ["s1", "s2"])


def test_a_list_in_one_column_does_not_set_the_separator(saved):
    table = read_user_table(saved("id,factors\nx,a;b\ny,c;d\nz,e;f\n"))
    assert list(table["factors"]) == ["a;b", "c;d", "e;f"]


def test_a_list_has_no_header(saved):
    assert list(read_user_table(saved("ACTB\n\nNA\n"), header=False)[0]) == ["ACTB", "NA"]


def test_the_sheet_with_the_expected_columns_is_read(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    sheet.append(["sample", "dose"])
    sheet.append([12, 0.5])
    book.save(tmp_path / "x.xlsx")
    assert read_user_table(tmp_path / "x.xlsx", expect=["sample"]).to_numpy().tolist() == [
        ["12", "0.5"]
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("sample,group\n", "header but no rows"),
        (TABLE + "s,a,b,c\n", "line 4 has 4 cells"),
        (TABLE.replace("tumour", '"tumour'), "line 2 opens a quote"),
        (TABLE.encode("cp1252"), "line 3 is not UTF-8"),
    ],
)
def test_a_faulty_table_is_refused(saved, content, cause):
    with pytest.raises(DataomeError, match=rf"input\.dat: .*{cause}"):
        read_user_table(saved(content))


@pytest.mark.parametrize(
    "content",
    [
        "one\tna\tA\tB\tA\ntwo\t\tNA\n",
        "\ufeffone\tabout, this\tA \tB\t\t\r\n\r\ntwo\t\tNA\t\t\t\r\nnone\t\t\t\t\t\r\n",
        "one\t\tA,1.0\tB,0.5\t\ntwo\t\tNA,1.0\t\n",
        '"one","x, y","A","B"\ntwo,,NA,\n',
    ],
)
def test_gene_sets_as_they_are_saved(saved, content):
    assert read_gene_sets(saved(content)) == {"one": ("A", "B"), "two": ("NA",)}


def test_different_sets_of_one_name_are_all_kept(saved):
    files = [saved("s\t\tA\tB\n", "1"), saved("s\t\tB\tA\ns\t\tC\n", "2")]
    assert read_gene_sets(files) == {"s": ("A", "B"), "s-1": ("C",)}


@pytest.mark.parametrize("content", ["A\nB\n", "gene\ts1\ts2\nA\t1.5\t2.5\nB\t3.5\t4.5\n"])
def test_other_files_are_not_gene_sets(saved, content):
    with pytest.raises(DataomeError, match="holds no gene sets"):
        read_gene_sets(saved(content))


@pytest.mark.parametrize(
    "content",
    [
        "probe\tgene\np1\tA\np2\tB\np2\tC\np3\t\n",
        "p1,A\np2,B /// C\np3,---\n",
        "Gene Symbol\tGene Title\tProbe Set ID\nA\tthe a\tp1\nB /// C\tthe b\tp2\n",
        "ID\tgene_assignment\np1\tNM_1 // A // a /// NM_2 // A // a\n"
        "p2\tx // B // b /// y // C // c\n",
        "^PLATFORM = GPL1\n!platform_table_begin\nID\tGENE_NAME\tGENE_SYMBOL\n"
        'p1\t5" end\tA\np2\tthe b\tB /// C\np3\n!platform_table_end\n',
    ],
)
def test_annotation_gives_each_ids_symbol(saved, content):
    assert read_annotation(saved(content)).to_dict() == {"p1": "A", "p2": "B /// C"}


def test_ncbi_annotation_serves_both_kinds_of_id(saved):
    path = saved("GeneID\tSymbol\tEnsemblGeneID\n7157\tTP53\tENSG00000141510\n1\tA1BG\t\n")
    assert read_annotation(path).to_dict() == {
        "7157": "TP53",
        "1": "A1BG",
        "ENSG00000141510": "TP53",
    }


def test_annotation_without_symbols_is_refused(saved):
    with pytest.raises(DataomeError, match="no gene symbols"):
        read_annotation(saved("ID\tROW\tCOL\np1\t1\t2\n"))
