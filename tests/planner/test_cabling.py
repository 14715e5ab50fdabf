import polars as pl
import pytest

from planner import build_plan, parse_design
from planner.catalog.catalog import load_catalog
from planner.exports import tables
from tests.designs import (
    backend_design,
    backend_plan,
    design,
    findings,
    installed,
    network,
    plan_of,
    pool,
)
from tests.planner.invariants import check_plan


def test_modules_are_counted_by_cage_and_cords_by_link():
    """NVIDIA's bill for a SuperPOD of 127 DGX H100."""
    plan = backend_plan(127, media="fibre")
    assert installed(plan, "module") == {"nv-800g-2xsr4-finned": 1536, "nv-800g-2xsr4-flat": 508}
    assert installed(plan, "cable") == {"nv-mm-mpo12": 2040}


def test_single_port_nics_each_get_a_module():
    plan = backend_plan(128, "hgx-h100-h200-oem", media="multimode")
    assert installed(plan, "module") == {"nv-800g-2xsr4-finned": 1536, "nv-400g-sr4-osfp": 1024}
    assert installed(plan, "cable") == {"nv-mm-mpo12": 2048}


def test_a_splitter_is_one_cable_even_with_an_idle_leg():
    catalog = load_catalog()
    server = catalog.platforms["pcie-l40s-4"]
    one_nic = server.ports[0].model_copy(update={"ports": 1, "cages": 1, "rails": 1})
    platforms = {server.id: server.model_copy(update={"ports": (one_nic,)})}
    catalog = catalog.replacing(platforms=platforms)
    plan = build_plan(parse_design(backend_design(5, server.id, switch="sn5600")), catalog)
    assert plan.links.height == 5
    assert plan.links["z_cage"].n_unique() == 3
    assert installed(plan, "cable") == {"nv-dac-800g-2xqsfp112": 3}
    assert installed(plan, "module") == {}


def test_an_800g_link_on_twin_modules_takes_two_cords():
    plan = backend_plan(128, switch="sn5600", uplink_gbps=800, media="multimode")
    uplinks = tables.links(plan).filter(tier="leaf-spine")
    assert set(uplinks.select("cable_part", "cable_count").rows()) == {("nv-mm-mpo12", 2)}
    assert installed(plan, "cable") == {"nv-mm-mpo12": 1024 + 2 * 512}


def test_reach_is_checked_against_the_ordered_length():
    """Routes of 46 to 50 m are within a 50 m optic's reach, but with slack the cord is longer."""
    plan = backend_plan(256, site={"rack_power_kw": 15, "racks_per_row": 80}, media="fibre")
    check_plan(plan)
    borderline = tables.links(plan).filter(pl.col("route_m").is_between(46, 50))
    assert set(borderline["length_m"]) == {70}
    assert set(borderline["z_module"]) == {"nv-800g-2xdr4-100m-finned"}


def test_a_link_that_nothing_reaches_is_an_error_and_a_line_of_the_bill():
    plan = backend_plan(256, site={"rack_power_kw": 15, "racks_per_row": 80}, media="multimode")
    check_plan(plan)
    unresolved = tables.links(plan)["cable_part"].null_count()
    assert installed(plan, "unresolved") == {"": unresolved}
    finding = findings(plan)["no-medium"]
    assert finding.severity == "error"
    assert "backend-leaf-" in finding.message
    assert "backend-spine-" in finding.message
    assert plan.summary.network_cost.unpriced_lines == 1


def test_copper_is_used_where_it_reaches_and_costs_less():
    settings = {"switch": "sn5600", "topology": "top-of-rack"}
    copper = backend_plan(4, "amd-mi300x-8", **settings)
    fibre = backend_plan(4, "amd-mi300x-8", **settings, media="fibre")
    assert installed(copper, "cable") == {"nv-dac-800g-2xqsfp112": 16}
    assert copper.summary.network_cost.priced_usd < fibre.summary.network_cost.priced_usd


def test_a_twin_server_cage_on_two_rails_never_gets_a_copper_cable():
    plan = backend_plan(9)
    assert tables.links(plan).filter(tier="access")["a_module"].null_count() == 0


@pytest.mark.parametrize(
    ("switch", "module"),
    [("sn5600", "nv-800g-2xsr4-finned"), ("7060x6-64pe", "gen-800g-2xvr4-osfp")],
)
def test_a_switch_gets_its_own_makers_optics_or_generic_ones(switch, module):
    links = tables.links(backend_plan(8, switch=switch))
    assert set(links["z_module"]) == {module}


def test_slow_nics_hang_off_splitters_whose_parted_legs_are_reported():
    nodes = [pool(platform="amd-mi300x-8", count=12)]
    frontend = network("frontend", "sn5600", uplink_gbps=400)
    plan = plan_of(design(nodes, [frontend], site={"rack_power_kw": 20}))
    check_plan(plan)
    assert installed(plan, "cable")["gen-sm-mpo12-4xlc"] == 6
    assert "6 splitters" in findings(plan)["splitter-legs-apart"].message


def test_spares_are_rounded_up_and_kept_apart():
    [line] = [each for each in backend_plan(127, media="fibre").bom if each.installed == 508]
    assert (line.spares, line.total_price) == (11, line.unit_price * 519)
