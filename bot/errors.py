"""The error that every layer may raise."""


class TriageError(Exception):
    """A fault that the user can fix. Its message is one line and names the cause."""
