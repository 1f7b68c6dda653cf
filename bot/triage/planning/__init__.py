"""Makes runnable reproducers of an issue's materials, and chooses their controls. Start at `reproducers.py`."""
