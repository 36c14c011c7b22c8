"""Intervals, tests and the sampling design: statistics that know no task."""
