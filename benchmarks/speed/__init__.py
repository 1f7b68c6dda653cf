"""The one benchmark of speed. `__main__.py` lists its parts."""
