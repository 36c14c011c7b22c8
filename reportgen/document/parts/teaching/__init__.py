"""What explains a metric: its meaning, its formula and its worked example."""
