"""Shrinking a failing input."""
