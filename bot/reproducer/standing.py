from enum import IntEnum


class Standing(IntEnum):
    """What a report makes of an input and command, and so what their runs can prove. The strongest comes first."""

    PRESENTED = 1  # given as the one that fails, so even a clean compile says something
    SHOWN = 2  # the reporter's, with no word on it: it must be run to an end, and any failure counts
    WORKING = 3  # the reporter's, given as one that works: any failure counts
    ASIDE = 4  # someone else's, or named in passing: it counts only if it gives a reported failure
    GUESSED = 5  # the same, and tried only while a reported failure has not been seen
    MADE_UP = 6  # the same, and tried only when the report has nothing to run

    @property
    def is_the_reporters(self) -> bool:
        return self <= Standing.WORKING
