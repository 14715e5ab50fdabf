"""What is installed: an earlier plan, reduced to what a later one must respect."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl
from pydantic import BaseModel, ValidationError

from planner.catalog.ports import Mode
from planner.errors import refusal
from planner.frozen import Frozen


class Seats(Frozen):
    """A run of one pool's nodes, in the order in which a network's leaves were filled."""

    pool_id: str
    first: int
    nodes: int
    # What a node takes of a leaf, so that the seats can stay empty once their pool has gone.
    links: int
    rails: int
    links_per_cord: int
    leaf_mode: Mode
    leaf_switch: str


class Reserve(Frozen):
    platform: str
    count: int


class Layout(Frozen):
    """The choices behind a plan that its tables do not show. Keys are pool and network ids."""

    racks_per_row: int
    top_rows: int
    # The first row of each hall at full build, and that hall's number.
    hall_starts: tuple[tuple[int, int], ...] = ()
    pools: dict[str, Reserve]
    seating: dict[str, tuple[Seats, ...]]


class _Summary(BaseModel):
    layout: Layout


_COLUMNS = {
    "devices": pl.Schema(
        {"name": pl.String, "role": pl.String, "part": pl.String, "rack": pl.String}
        | {"u": pl.Int64, "height_u": pl.Int64}
    ),
    "racks": pl.Schema(
        {"name": pl.String, "part": pl.String, "holds": pl.String}
        | {"hall": pl.Int64, "spot": pl.Int64, "height_u": pl.Int64}
    ),
    "links": pl.Schema(
        {"cable_id": pl.String, "cable_part": pl.String, "gbps": pl.Int64, "length_m": pl.Float64}
        | {"trunk_id": pl.String}
        | {f"{end}_{key}": pl.String for end in "az" for key in ("device", "port", "module")}
    ),
}


@dataclass(frozen=True)
class Baseline:
    """The tables are those of a plan's CSV files. With no arguments, nothing is installed."""

    layout: Layout | None = None
    devices: pl.DataFrame = field(default_factory=_COLUMNS["devices"].to_frame)
    racks: pl.DataFrame = field(default_factory=_COLUMNS["racks"].to_frame)
    links: pl.DataFrame = field(default_factory=_COLUMNS["links"].to_frame)

    @classmethod
    def of(cls, layout: Layout, **tables: pl.DataFrame) -> "Baseline":
        kept = {
            name: table.select(*_COLUMNS[name]).cast(_COLUMNS[name])
            for name, table in tables.items()
        }
        return cls(layout, **kept)

    def links_from(self, devices: pl.Series, ports: pl.Series) -> pl.DataFrame:
        """The installed link at each of these `a` ports, or a row of nulls."""
        ends = pl.DataFrame({"a_device": devices, "a_port": ports})
        return ends.join(self.links, on=ends.columns, how="left", maintain_order="left")


NOTHING_INSTALLED = Baseline()


def read_baseline(folder: str | os.PathLike[str]) -> Baseline:
    """The baseline in a folder that `write_plan` filled."""
    file = Path(folder, "summary.json")
    try:
        layout = _Summary.model_validate_json(file.read_bytes()).layout
        tables = {}
        for name, columns in _COLUMNS.items():
            file = Path(folder, f"{name}.csv")
            table = pl.read_csv(file.read_bytes(), infer_schema=False, columns=list(columns))
            tables[name] = table.cast(columns)
    except (ValidationError, pl.exceptions.PolarsError):
        raise refusal("baseline", f"{file} is not as `railwright plan` wrote it.") from None
    baseline = Baseline.of(layout, **tables)
    if not _is_consistent(baseline):
        raise refusal("baseline", f"The files in {folder} do not describe one whole plan.")
    return baseline


def _is_consistent(baseline: Baseline) -> bool:
    devices, racks, links = baseline.devices, baseline.racks, baseline.links
    keys = (devices.select("name"), racks.select("spot"), links.select("a_device", "a_port"))
    required = (racks, devices.drop("part"))
    return (
        not any(key.is_duplicated().any() for key in keys)
        and all(table.height == table.drop_nulls().height for table in required)
        and set(devices["rack"]) <= set(racks["name"])
    )
