"""`iree-triage check`: from a private failing model to a report that can be filed."""
