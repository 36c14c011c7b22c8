"""Two models set against each other."""
