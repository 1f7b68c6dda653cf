"""The read-only dashboard. Each page is also served as JSON, under /api."""
