"""From predictions to an evaluation: intervals, tests, audit figures and findings."""
