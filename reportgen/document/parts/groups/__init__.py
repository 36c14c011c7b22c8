"""The groups of a column, their table and their gaps, for any task."""
