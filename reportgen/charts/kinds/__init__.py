"""Each kind of chart, laid out as a sheet."""
