"""From a webhook's event, or a slash command in it, to the tasks that it calls for."""
