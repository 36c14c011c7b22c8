"""Which column is what: a plan made from a sample, whose assumptions the full read confirms."""
