"""Going past the verdict: bisecting, investigating, experiments and regression tests."""
