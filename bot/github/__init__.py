"""Does a task on its issue, and keeps the issue's state. The service and the Action both call this."""
