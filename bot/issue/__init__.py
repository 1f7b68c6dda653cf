"""An issue as people wrote it: read from JSON or a file, tidied, and cut into prose and code."""
