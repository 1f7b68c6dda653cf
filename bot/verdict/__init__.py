"""From what a report claims and what the runs showed, to a verdict. Pure: no disk, clock, database or process."""
