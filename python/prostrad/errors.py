"""Exceptions and warnings. Their texts are the command's, where `--b-values` is `b_values=`."""


class Error(Exception):
    """Any failure that prostrad reports."""


class InputError(Error, ValueError):
    """An image, a table or a model cannot be used."""


class MissingFileError(InputError, FileNotFoundError):
    """An input does not exist."""


class UsageError(Error, ValueError):
    """An option or a setting is wrong."""


class OutputError(Error, OSError):
    """The system refused, as with a full disk."""


class OutOfMemoryError(Error, MemoryError):
    """The work or its result does not fit."""


class Note(UserWarning):
    """Something about the data that the user should know."""


class FailedRowWarning(UserWarning):
    """A row could not be finished. The others were."""
