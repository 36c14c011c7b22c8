"""Read, evaluate, write: what the command line and Python callers share."""

import reportgen.tasks  # noqa: F401 (enters the built-in tasks)
