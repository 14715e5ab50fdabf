import polars as pl
import pytest

from tests.designs import backend_plan, design, findings, installed, plan_of, pool


def node_racks(plan):
    return plan.racks.filter(holds="nodes")


@pytest.mark.parametrize(
    ("limit_kw", "rack_kw"), [(15, 10.2), (20.4, 20.4), (30.6, 30.6), (40.8, 40.8), (100, 40.8)]
)
def test_racks_are_filled_up_to_their_power_and_the_makers_limit(limit_kw, rack_kw):
    plan = backend_plan(120, site={"rack_power_kw": limit_kw})
    assert set(node_racks(plan)["max_kw"]) == {rack_kw}


@pytest.mark.parametrize(
    ("platform", "per_rack"),
    [("amd-mi300x-8", 6), ("amd-mi355x-8-dlc", 11)],
    ids=["height", "weight"],
)
def test_racks_are_filled_within_height_and_weight(platform, per_rack):
    plan = plan_of(design([pool(platform=platform, count=66)], [], site={"rack_power_kw": 500}))
    assert plan.racks.height == 66 / per_rack


def test_a_weak_hall_pays_in_longer_links():
    weak, strong = (backend_plan(site={"rack_power_kw": kw}) for kw in (15, 44))
    assert (node_racks(weak).height, node_racks(strong).height) == (128, 32)
    assert weak.cables["length_m"].sum() > strong.cables["length_m"].sum()
    assert weak.summary.network_cost.priced_usd > strong.summary.network_cost.priced_usd


def test_a_route_goes_up_along_across_and_down():
    plan = backend_plan(32)
    link = plan.links.row(0, named=True)
    node, leaf = (
        plan.devices.row(link["a_device"], named=True),
        plan.devices.row(link["z_device"], named=True),
    )
    assert (plan.racks["name"][node["rack"]], node["u"]) == ("B01", 1)
    assert (plan.racks["name"][leaf["rack"]], leaf["u"]) == ("B05", 48)
    up_m, along_m, down_m, dressing_m = 2.7 - 0.122, 4 * 0.6, 2.7 - 2.211, 2 * 0.3
    assert link["route_m"] == pytest.approx(up_m + along_m + down_m + dressing_m, abs=0.01)


def test_a_server_that_overloads_a_rack_is_an_error_with_the_power_needed():
    plan = backend_plan(4, site={"rack_power_kw": 7})
    assert not plan.summary.is_buildable
    assert "Raise rack power to 11 kW" in findings(plan)["rack-over-power"].message


def test_a_rack_too_hot_for_air_is_a_warning():
    plan = backend_plan(32, "dgx-b200", site={"rack_power_kw": 60})
    assert plan.summary.is_buildable
    assert "Use rear-door cooling" in findings(plan)["cooling-class"].message


def test_a_switchs_optics_are_counted_once():
    leaf = backend_plan(128, media="fibre").devices.filter(name="backend-leaf-001")
    assert leaf["typical_kw"].item() == pytest.approx((747 + 32 * 17) / 1000)
    assert leaf["max_kw"].item() == pytest.approx(1.720)


def test_a_full_h100_rack_needs_the_airflow_of_nvidias_guide():
    rack = node_racks(backend_plan(128)).row(0, named=True)
    assert (rack["airflow_cfm"], rack["heat_btu_h"]) == (6406, 139_215)


def test_a_whole_rack_platform_is_bought_as_racks_and_heats_air_and_liquid():
    plan = backend_plan(2, "gb200-nvl72", site={"rack_power_kw": 140, "cooling": "liquid"})
    assert installed(plan, "server") == {"gb200-nvl72": 2}
    assert plan.devices.filter(role="node").height == 36
    loads = node_racks(plan).select(pl.col("max_kw", "liquid_kw", "air_kw").round(0))
    assert loads.rows() == [(132, 115, 17)] * 2


def test_an_unknown_price_is_not_zero():
    plan = backend_plan(4)
    [servers] = [line for line in plan.bom if line.category == "server"]
    assert (servers.unit_price, servers.total_price) == (None, None)
    assert plan.summary.total_cost.unpriced_lines == 1
