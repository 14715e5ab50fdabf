"""The design: what an architect decides. Everything else is derived from it."""

from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from planner import limits
from planner.design.values import AnyCase, Count, Gbps, Name, Numeric, PartId, RackKw, Ratio
from planner.frozen import Frozen

FORMAT = 1

Cooling = Literal["air", "rear-door", "liquid"]
PoolRole = Literal[
    "training", "inference", "prefill", "decode", "storage", "services", "management"
]
NetworkRole = Literal["backend", "frontend", "storage", "inference", "management"]
Topology = Literal["rail-optimized", "top-of-rack", "rail-only", "dual-homed", "switch-pair"]
Media = Literal["auto", "fibre", "multimode", "single-mode"]
Balancing = Literal["ecmp", "flowlet", "adaptive", "collective", "spray"]
Placement = Literal["packed", "scattered"]

GPU_FABRIC_ROLES = ("backend", "inference")


class Site(Frozen):
    rack_power_kw: RackKw = 44
    cooling: Annotated[Cooling, AnyCase] = "air"
    racks_per_row: Annotated[int, Field(ge=2, le=400), Numeric] | None = None
    row_pitch_m: Annotated[float, Field(ge=1.2, le=10), Numeric] = 2.4
    tray_height_m: Annotated[float, Field(ge=2.3, le=10), Numeric] = 2.7
    slack_percent: Annotated[float, Field(ge=0, le=100), Numeric] = 10
    spares_percent: Annotated[float, Field(ge=0, le=100), Numeric] = 2


class Identified(Frozen):
    """Device names come from `id`, so a rename relabels nothing."""

    name: Name
    id: Name

    @model_validator(mode="before")
    @classmethod
    def _id_starts_as_the_name(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and fields.get("id") is None and "name" in fields:
            return {**fields, "id": fields["name"]}
        return fields


class Pool(Identified):
    role: Annotated[PoolRole, AnyCase]
    platform: PartId
    count: Annotated[int, Field(ge=1, le=limits.MAX_NODES), Numeric]


class SizingRules(Frozen):
    """What shapes a fabric. Whatever is None is worked out."""

    topology: Annotated[Topology, AnyCase] | None = None
    oversubscription: Ratio | None = None
    planes: Annotated[int, Field(ge=1, le=16), Numeric] = 1
    uplink_gbps: Gbps | None = None
    tiers: Annotated[int, Field(ge=1, le=3), Numeric] | None = None
    leaf_downlinks: Count | None = None
    leaf_uplinks: Count | None = None
    leaves_per_group: Count | None = None
    spine_downlinks: Count | None = None
    min_spines: Count | None = None
    pack_rails: bool = False


class Network(SizingRules, Identified):
    role: Annotated[NetworkRole, AnyCase]
    pools: Annotated[tuple[Name, ...], Field(min_length=1, max_length=limits.MAX_POOLS)]
    switch: PartId
    spine_switch: PartId | None = None
    link_gbps: Gbps | None = None
    media: Annotated[Media, AnyCase] = "auto"
    balancing: Annotated[Balancing, AnyCase] | None = None

    @property
    def joins_gpus(self) -> bool:
        return self.role in GPU_FABRIC_ROLES


class Workload(Frozen):
    name: Name
    kind: Annotated[Literal["all-reduce"], AnyCase]
    pool: Name
    bytes: Annotated[int, Field(ge=1, le=10**15), Numeric]
    placement: Annotated[Placement, AnyCase] = "packed"


class Design(Frozen):
    format: Annotated[int, Numeric]
    name: Name
    site: Site = Site()
    pools: Annotated[tuple[Pool, ...], Field(min_length=1, max_length=limits.MAX_POOLS)]
    networks: Annotated[tuple[Network, ...], Field(max_length=limits.MAX_NETWORKS)]
    workloads: Annotated[tuple[Workload, ...], Field(max_length=limits.MAX_WORKLOADS)] = ()

    def pools_on(self, network: Network) -> list[Pool]:
        """In the design's order, which is also their order on the floor."""
        return [pool for pool in self.pools if pool.name in network.pools]

    def to_document(self) -> dict[str, Any]:
        """The design as plain data that `parse_design` reads back."""
        return self.model_dump(mode="json", exclude_none=True)
