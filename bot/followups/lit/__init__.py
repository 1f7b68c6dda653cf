"""The steps from a failing compile to a lit test."""
