"""Exact inference in a Bayesian network."""
