"""What is particular to each kind of prediction: its metrics, how they are measured, and its checks."""
