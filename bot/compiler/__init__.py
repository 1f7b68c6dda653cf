"""Releases, installing them, translating flags, the sandbox and one run."""
