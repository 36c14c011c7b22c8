"""PDF: the typesetting, and the two engines that print it."""
