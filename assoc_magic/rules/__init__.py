"""Rules from frequent itemsets."""
