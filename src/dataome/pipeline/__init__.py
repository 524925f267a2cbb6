"""The steps chained in one process, and searches of a finished run."""
