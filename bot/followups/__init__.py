"""Going past the verdict: bisecting, investigating and reducing."""
