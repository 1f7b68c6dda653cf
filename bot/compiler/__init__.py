"""Releases, installing them, translating flags, and one run."""
