"""Rewrites an input so that another build can read it, and checks the result by running it. Start at `porter.py`."""
