"""Sections on one regression or forecast."""
