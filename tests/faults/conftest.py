import pytest
from factor_models import tissues, write_sheet

from dataome.cli.main import invoke


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """A folder with six studies, and what each step of the c-SKL path makes of them."""
    folder = tmp_path_factory.mktemp("made")
    write_sheet(folder, tissues(2, 3))
    for line in (
        "standardize --sheet {0}/sheet.csv --output-folder {0}/standardized",
        "decompose {0}/standardized --output-folder {0}/signatures",
        "correlate {0}/standardized/t0s0.h5ad -o {0}/correlations.h5ad",
        "cskl {0}/signatures -o {0}/block.tsv",
        "cskl {0}/signatures -o {0}/block.parquet",
        "bootstrap {0}/block.tsv -o {0}/pairs.tsv",
        "build-library {0}/signatures --pairs {0}/pairs.tsv -o {0}/library.h5",
    ):
        assert invoke([word.format(folder) for word in line.split()]) == 0
    return folder


@pytest.fixture
def words(made, tmp_path):
    """Split a command line, in which ``IN`` is the folder ``made`` and ``OUT`` a new one."""
    places = {"IN": made, "OUT": tmp_path / "out"}

    def placed(word):
        top, _, rest = word.partition("/")
        return str(places[top] / rest) if top in places else word

    return lambda line: [placed(word) for word in line.split()]
