"""Where the table is among a file's rows: its header, and what stands below it."""
