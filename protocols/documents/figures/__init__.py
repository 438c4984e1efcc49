"""Charts laid out as shapes, and those shapes as SVG or PNG."""
