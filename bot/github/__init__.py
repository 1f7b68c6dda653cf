"""What the bot does about an event on GitHub. The service and the Action both call this."""
