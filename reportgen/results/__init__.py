"""What an evaluation found: frozen, language-free, small at any row count, and stored as JSON."""
