"""Fetches what an issue links to or names, and tells which files are inputs. Start at `collecting.py`."""
