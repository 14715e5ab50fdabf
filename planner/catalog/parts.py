"""The kinds of part in the catalog."""

from decimal import Decimal
from typing import Literal

from planner.frozen import Frozen

Protocol = Literal["infiniband", "ethernet"]
PortUse = Literal["backend", "frontend", "storage", "management"]
Fibre = Literal["multimode", "single-mode"]


class Part(Frozen):
    id: str
    name: str
    vendor: str | None = None
    part_number: str | None = None
    sources: tuple[str, ...] = ()
    # Fields whose value was not read in a source; `all` for a class of product.
    estimated: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def basis(self) -> str:
        """How far the part's figures can be trusted, in a few words."""
        if "all" in self.estimated or not self.sources:
            return "Generic part: figures are estimates"
        second_hand = all(source.startswith("secondary:") for source in self.sources)
        origin = "Unconfirmed: secondary sources only" if second_hand else "From published sources"
        return f"{origin}; estimated: {', '.join(self.estimated)}" if self.estimated else origin


class CageType(Part):
    lanes: int
    also_accepts: tuple[str, ...] = ()

    def accepts(self, plug: str) -> bool:
        return plug == self.id or plug in self.also_accepts


class Gpu(Part):
    memory_gb: int
    bf16_dense_tflops: int
    # Per direction. Vendors quote the sum of both.
    scale_up_gb_s: float | None = None


class NodePorts(Frozen):
    """One node's ports for one use."""

    use: PortUse
    nic: str
    ports: int
    cages: int
    cage: str
    cage_lanes: int
    gbps: int
    lane_gbps: int
    protocols: tuple[Protocol, ...]
    # Ports of one rail belong to one NIC, and planes are made by dividing them.
    rails: int
    label: str
    # The rail behind each port in faceplate order, where that is not 0, 1, 2...
    rail_order: tuple[int, ...] | None = None


class Platform(Part):
    """What a pool counts: a server, or a whole rack whose trays are the nodes."""

    gpu: str | None = None
    gpus: int = 0
    nodes: int = 1
    ports: tuple[NodePorts, ...]
    max_kw: float
    typical_kw: float
    height_u: int
    weight_kg: float
    liquid_fraction: float = 0
    max_per_rack: int | None = None
    fabric_manager: bool = False

    @property
    def is_whole_rack(self) -> bool:
        return self.nodes > 1


class SwitchCages(Frozen):
    """A run of identical cages on a faceplate."""

    cages: int
    cage: str
    lane_gbps: int
    # Each is (links in a cage, their speed). A mode that is not listed does not exist.
    modes: tuple[tuple[int, int], ...]


class Switch(Part):
    protocol: Protocol
    use: Literal["fabric", "management", "aggregation"] = "fabric"
    ports: SwitchCages
    uplink_ports: SwitchCages | None = None
    max_logical_ports: int | None = None
    cages_per_card: int | None = None
    first_card: int = 1
    buffer_mb: float | None = None
    latency_ns: int | None = None
    # Typical draw with passive copper, and the rated maximum with optics in every cage.
    base_w: float
    max_w: float
    height_u: int
    weight_kg: float
    systems: tuple[str, ...] = ()
    port_name: str
    breakout_name: str
    # Links that a cage holds under `port_name`, before `breakout_name` applies.
    native_links: int = 1


class Module(Part):
    """A pluggable transceiver. The optical figures describe one of its connectors."""

    cage: str
    electrical_lanes: int
    electrical_lane_gbps: int
    connectors: int
    connector: str
    optical_lanes: int
    optical_lane_gbps: int
    # Lanes on separate fibres can be split between links; wavelengths on one fibre cannot.
    wavelengths: int = 1
    fibre: Fibre
    reach_m: float
    max_w: float
    protocols: tuple[Protocol, ...]
    # Linear optics work only in hosts qualified for them, so they are never picked unasked.
    linear: bool = False

    @property
    def connector_gbps(self) -> int:
        return self.optical_lanes * self.optical_lane_gbps


class Cable(Part):
    """Anything ordered by length. The head is the end that a splitter's legs fan out from."""

    head: str
    tail: str
    legs: int = 1
    lengths_m: tuple[float, ...]


class Assembly(Cable):
    """A cable that brings its own plugs."""

    kind: Literal["dac", "acc", "aec", "aoc", "twisted-pair"]
    gbps_per_leg: int
    lane_gbps: int
    head_w: float
    tail_w: float
    protocols: tuple[Protocol, ...]


class Cord(Cable):
    """Passive fibre between two modules."""

    fibre: Fibre


class Rack(Part):
    height_u: int
    width_m: float
    load_kg: float


class Price(Frozen):
    """A rough list price in US dollars."""

    each_usd: Decimal
    per_m_usd: Decimal = Decimal(0)
    basis: str

    def at(self, length_m: float | None) -> Decimal:
        total = self.each_usd + self.per_m_usd * Decimal(str(length_m or 0))
        return total.quantize(Decimal("0.01"))
