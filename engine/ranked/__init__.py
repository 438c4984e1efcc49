"""Tables from a few parameters: the Ranked Nodes Method and the weighted sum."""
