"""The declaration of each metric."""
