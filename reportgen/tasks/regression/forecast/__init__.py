"""What dates add to a regression.

fine_times   times that differ by less than a second
reading      a forecast's own columns, and the training file
backtest     each row's series, origin and horizon, and what was known by then
baselines    the last value and the last season's, and the model against them
scaled       MASE, RMSSE and MSIS
horizons     the metrics at each number of steps ahead
panel        many series side by side
drawing      the series over time
measure      all of these in a result
"""
