"""A network's structure from a panel's votes."""
