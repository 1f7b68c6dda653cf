"""Builds of every kind: finding and installing them, their flags, and one compile."""
