"""The defaults of ``query``."""

EXPLAINED_HITS = 10
