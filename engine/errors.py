"""The errors that a user is meant to read."""


class FractileError(Exception):
    """A problem that the user can put right. The message says what it is and what to do."""


class LimitError(FractileError):
    """The input is past one of the stated limits."""
