"""Builds programs with and without libpar, runs them and compares what they did."""
