"""Frequent itemsets from baskets."""
