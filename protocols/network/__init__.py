"""The Bayesian network of a study: its variables, what experts entered for their tables, and the pool."""
