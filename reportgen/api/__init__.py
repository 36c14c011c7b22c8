"""Read, evaluate, write: what the command line and Python callers share."""
