"""Creating the bot's GitHub App."""
