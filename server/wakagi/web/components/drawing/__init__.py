"""Trees, gain curves and maps, prepared for their templates, and the numbers behind them."""
