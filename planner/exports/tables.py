"""The plan's tables as people read them, with names in place of row numbers."""

import polars as pl

from planner.plan import Plan

_MONEY = pl.Decimal(scale=2)


def devices(plan: Plan) -> pl.DataFrame:
    return plan.devices.select(
        "name",
        "role",
        "pool",
        "network",
        "part",
        plan.racks["name"].gather(plan.devices["rack"]).alias("rack"),
        "u",
        "height_u",
        pl.col("max_kw", "typical_kw").round(4),
    )


def links(plan: Plan) -> pl.DataFrame:
    cables = plan.cables[plan.links["cable"]]
    return plan.links.select(
        "network",
        "plane",
        "rail",
        "gbps",
        cables["id"].alias("cable_id"),
        cables["part"].alias("cable_part"),
        cables["count"].alias("cable_count"),
        "route_m",
        cables["length_m"],
        pl.lit(None, pl.String).alias("trunk_id"),
        *_end(plan, "a"),
        *_end(plan, "z"),
        "tier",
    )


def _end(plan: Plan, end: str) -> list[pl.Series]:
    device, cage = plan.links[f"{end}_device"], plan.links[f"{end}_cage"]
    columns = {
        "device": plan.devices["name"].gather(device),
        "rack": plan.racks["name"].gather(plan.devices["rack"].gather(device)),
        "u": plan.devices["u"].gather(device),
        "cage": plan.cages["name"].gather(cage),
        "port": plan.links[f"{end}_port"],
        "module": plan.cages["module"].gather(cage),
    }
    return [column.alias(f"{end}_{name}") for name, column in columns.items()]


def bom(plan: Plan) -> pl.DataFrame:
    schema = pl.Schema(
        {
            "category": pl.String(),
            "part": pl.String(),
            "description": pl.String(),
            "length_m": pl.Float64(),
            "installed": pl.Int64(),
            "spares": pl.Int64(),
            "unit_price": _MONEY,
            "total_price": _MONEY,
            "part_number": pl.String(),
        }
    )
    columns = {name: [getattr(line, name) for line in plan.bom] for name in schema}
    basis = pl.when(pl.col("unit_price").is_not_null()).then(pl.lit("estimate, USD"))
    return pl.DataFrame(columns, schema=schema).with_columns(price_basis=basis)


def switch_ports(plan: Plan) -> pl.DataFrame:
    """For each switch, its links and its used and free faceplate cages."""
    faceplate_cages = {
        switch.id: switch.ports.cages + (switch.uplink_ports.cages if switch.uplink_ports else 0)
        for switch in plan.catalog.switches.values()
    }
    data_links = plan.links.filter(pl.col("a_port") != "mgmt0")

    def per_device(rows: pl.Series) -> pl.Expr:
        counts = rows.value_counts()
        return pl.int_range(pl.len()).replace_strict(counts[:, 0], counts[:, 1], default=0)

    listed = devices(plan).with_columns(
        links=per_device(pl.concat([data_links["a_device"], data_links["z_device"]])),
        cages_used=per_device(plan.cages.filter(pl.col("name") != "mgmt0")["device"]),
    )
    cages = pl.col("part").replace_strict(faceplate_cages, return_dtype=pl.Int64)
    return listed.filter(pl.col("role") != "node").select(
        "name",
        "network",
        "role",
        "part",
        "rack",
        "u",
        "links",
        "cages_used",
        cages_free=cages - pl.col("cages_used"),
    )


def racks_with_contents(plan: Plan) -> pl.DataFrame:
    """The rack table, with what each rack holds in words, such as "4 × gpu"."""
    kind = pl.coalesce("pool", pl.concat_str("network", "role", separator=" ")).alias("kind")
    counts = plan.devices.group_by("rack", kind, maintain_order=True).len()
    contents = counts.group_by("rack").agg(
        contents=pl.format("{} × {}", "len", "kind").str.join(", ")
    )
    return plan.racks.hstack(contents.sort("rack").drop("rack"))
