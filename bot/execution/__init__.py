"""Running a compiled module, and judging its results."""
