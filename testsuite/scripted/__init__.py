"""Tests that take several steps. The runner calls each function named test_* with a Context."""
