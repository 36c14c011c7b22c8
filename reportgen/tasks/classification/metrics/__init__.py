"""What each metric is, and the counting and sorting that feed it."""
