"""Reports, plots, explanations and exports: they take tables and draw them."""
