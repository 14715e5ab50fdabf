"""What a simulation answers."""

from typing import Literal

from planner.catalog.parts import Balancing
from planner.frozen import Frozen

# Raise this whenever the same plan and workload would give a different result.
MODEL_VERSION = 2


class LoadBand(Frozen):
    label: str
    links: int


class BalancingResult(Frozen):
    """Times are the median and range over hash seeds. Loads are those of the median seed.

    A link's load is what its flows would send at line rate over what it can carry.
    """

    balancing: Balancing
    seeds: int
    median_seed: int
    time_s: float
    fastest_s: float
    slowest_s: float
    busbw_gb_s: float
    times_bound: float
    slowest_flow_gbps: float
    # Of the links between switches. None where there are no such links.
    peak_load: float | None
    overloaded_links: int
    load_bands: tuple[LoadBand, ...]


class AllReduceResult(Frozen):
    network: str
    ranks: int
    rings: int
    flows: int
    flows_between_leaves: int
    bytes_per_flow: float
    # With no headers, no latency and no link shared.
    bound_s: float
    bound_by: Literal["network", "scale-up"]
    results: tuple[BalancingResult, ...]
    notes: tuple[str, ...]
