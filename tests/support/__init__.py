"""Real servers and footage, for tests and benchmarks."""
