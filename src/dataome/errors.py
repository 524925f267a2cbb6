"""The one error that users see."""


class DataomeError(ValueError):
    """Input that cannot be used. The message is one line: the file, the cause and the remedy."""
