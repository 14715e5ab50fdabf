"""Parts as data, and which of them work together."""
