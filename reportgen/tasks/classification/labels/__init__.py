"""What predicted labels show: counts, and the metrics and intervals that come from them."""
