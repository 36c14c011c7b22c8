"""Searches the other columns for the rows on which a model fails."""
