class TriageError(Exception):
    """A fault that the user can mend. Its message is one line and names the cause."""
