"""From pooled answers to a modeller's inputs: dependence, samples, named distributions and inversion."""
