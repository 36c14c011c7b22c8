"""What scores show: ranking, losses, calibration and thresholds."""
