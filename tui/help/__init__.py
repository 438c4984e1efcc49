"""The manual on screen, and the tutorial."""
