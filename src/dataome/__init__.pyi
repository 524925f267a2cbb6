from ._version import __version__ as __version__
from .errors import DataomeError as DataomeError
from .io.dataset import Dataset as Dataset
from .io.reading import read as read
from .prepare.settings import StandardizeSettings as StandardizeSettings
from .prepare.standardize import standardize as standardize
from .prepare.standardize import standardize_parts as standardize_parts
