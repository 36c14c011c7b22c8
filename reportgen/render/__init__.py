"""A document as bytes in each format, and the one place where files are written."""
