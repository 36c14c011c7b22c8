"""Saved results as each model's releases: which repeat one another, which pass, and how they rank."""
