"""A document as bytes, in each format. Nothing here writes a file."""
