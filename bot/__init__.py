"""iree-triage: re-runs reported IREE compile failures and says whether they still fail."""
