"""Cooke's Classical Model: scoring experts, pooling them, and testing how far the pool can be trusted."""
