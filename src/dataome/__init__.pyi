from ._version import __version__ as __version__
from .errors import DataomeError as DataomeError
from .io.dataset import Dataset as Dataset
