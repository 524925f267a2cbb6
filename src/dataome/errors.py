"""The one error that users see."""


class DataomeError(ValueError):
    """Input that cannot be used. The message is one line: the file, the cause and the remedy."""


class WriteError(DataomeError):
    """An output that cannot be written. It is no dataset's fault, so it always ends the command."""
