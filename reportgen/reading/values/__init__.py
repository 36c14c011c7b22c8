"""The planned columns, read in one pass. Nothing here knows what a class is."""
