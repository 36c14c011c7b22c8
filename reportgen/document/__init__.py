"""A result told as format-free blocks. Nothing here computes a statistic."""
