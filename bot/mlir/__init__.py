"""IR as text, which may be cut short or written for an old release."""
