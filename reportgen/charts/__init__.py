"""Charts: `specs` says what to show, as plain data, and `draw` turns that into matplotlib figures."""
