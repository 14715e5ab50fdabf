"""The largest input that the planner accepts. The manual lists the same figures."""

MAX_GPUS = 524_288
MAX_NODES = 131_072
MAX_LINKS = 4_000_000
MAX_SWITCHES = 65_536
MAX_POOLS = 32
MAX_NETWORKS = 16
MAX_WORKLOADS = 16

MAX_FILE_BYTES = 256 * 1024
MAX_NESTING = 16
# Counted with YAML aliases expanded.
MAX_VALUES = 20_000
