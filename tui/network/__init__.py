"""The network editor and the picture of the graph."""
