"""Bringing the bot to a repository: creating its App and its labels."""
