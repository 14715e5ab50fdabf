"""Flow-level simulation on a plan's own links."""
