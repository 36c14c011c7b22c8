"""Follows a model from one period to the next."""
