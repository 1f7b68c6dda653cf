"""A triage as Markdown. Values in, text out."""
