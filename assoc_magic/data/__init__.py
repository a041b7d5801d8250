"""Items, baskets and itemsets, in flat arrays."""
