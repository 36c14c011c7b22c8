"""Two classifiers on the same rows: differences, and the tests of McNemar and DeLong."""
