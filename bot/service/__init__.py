"""The bot as a server: it verifies, queues, schedules and supervises. What a job does is in bot.github."""
