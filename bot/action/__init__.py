"""The bot as a GitHub Action: the service's tasks, done in one process on a throw-away database."""
