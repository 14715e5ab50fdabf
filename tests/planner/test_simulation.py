from fractions import Fraction
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner import DesignError
from planner.simulation.all_reduce import simulate_all_reduce
from planner.simulation.maxmin import NO_HOP, max_min_rates
from planner.simulation.routing import Router, UnreachableError
from tests.designs import all_reduce, backend_design, backend_plan, plan_of

TOP_OF_RACK = {"switch": "sn5600", "topology": "top-of-rack", "leaf_downlinks": 64}


def slow_max_min(paths, capacities):
    """The textbook method, in exact fractions: fill the tightest link, one at a time."""
    left, rates = [Fraction(each) for each in capacities], {}
    while len(rates) < len(paths):
        users = [
            [flow for flow, path in enumerate(paths) if link in path and flow not in rates]
            for link in range(len(left))
        ]
        share, tightest = min((left[i] / len(on), i) for i, on in enumerate(users) if on)
        for flow in users[tightest]:
            rates[flow] = share
            for link in paths[flow]:
                left[link] -= share
    return [float(rates[flow]) for flow in range(len(paths))]


@given(
    st.lists(
        st.lists(st.integers(0, 7), min_size=1, max_size=4, unique=True), min_size=1, max_size=20
    ),
    st.lists(st.integers(1, 800), min_size=8, max_size=8),
)
def test_max_min_agrees_with_the_slow_method(paths, capacities):
    padded = np.array([path + [NO_HOP] * (4 - len(path)) for path in paths])
    rates = max_min_rates(padded, np.array(capacities, dtype=float))
    assert rates.tolist() == pytest.approx(slow_max_min(paths, capacities))


@pytest.mark.parametrize(
    "settings",
    [
        {"count": 64},
        {"count": 8, "topology": "switch-pair"},
        {"count": 40, "tiers": 3, "leaf_downlinks": 8, "leaves_per_group": 6},
    ],
    ids=["two-tiers", "pair", "three-tiers"],
)
@pytest.mark.parametrize("balancing", ["ecmp", "flowlet", "collective"])
def test_paths_are_shortest_paths_over_real_links(settings, balancing):
    links = backend_plan(**settings).links
    router = Router(links)
    access = np.flatnonzero((links["tier"] == "access").to_numpy())
    sources, destinations = np.random.default_rng(1).choice(access, (2, 200))
    between_switches = links.filter(links["tier"] != "access").select("a_device", "z_device")
    graph = nx.Graph(between_switches.rows())
    for path in router.paths(sources, destinations, balancing, seed=1):
        arcs = path[path != NO_HOP]
        assert all(router.head[one] == router.tail[other] for one, other in pairwise(arcs))
        leaves = router.head[arcs[0]], router.tail[arcs[-1]]
        assert len(arcs) - 2 == nx.shortest_path_length(graph, *leaves)


def test_rail_only_has_no_path_between_rails():
    links = backend_plan(16, topology="rail-only").links.with_row_index()
    source, destination = (links.filter(rail=rail)["index"][:1].to_numpy() for rail in (0, 6))
    with pytest.raises(UnreachableError):
        Router(links).paths(source.astype(int), destination.astype(int), "ecmp", seed=0)


def simulate(placement="scattered", on_progress=None, **settings):
    plan = plan_of(backend_design(**settings) | {"workloads": [all_reduce(placement=placement)]})
    return simulate_all_reduce(plan, plan.design, plan.design.workloads[0], on_progress)


def by_balancing(simulated):
    return {each.balancing: each for each in simulated.results}


def test_packed_rails_reach_line_rate_less_headers_and_latency():
    simulated = simulate("packed")
    assert simulated.bound_s == pytest.approx(2 * 1023 / 1024 * 8e9 / (8 * 50e9))
    for result in simulated.results:
        assert 0.97 * 400 < result.busbw_gb_s < 400 * 4096 / 4160


def test_hash_collisions_cost_time_and_spraying_avoids_them():
    results = by_balancing(simulate(**TOP_OF_RACK))
    ecmp, spray = results["ecmp"], results["spray"]
    assert ecmp.fastest_s <= ecmp.time_s <= ecmp.slowest_s
    assert ecmp.fastest_s < ecmp.slowest_s
    assert ecmp.time_s > 3 * spray.time_s
    assert ecmp.slowest_flow_gbps == pytest.approx(400 / ecmp.peak_load)
    assert (spray.peak_load, spray.overloaded_links) == (1, 0)
    assert spray.slowest_flow_gbps == pytest.approx(400 * 0.88)


def test_oversubscription_slows_scattered_traffic_by_its_ratio_and_spares_packed():
    def adaptive_gbps(placement):
        simulated = simulate(placement, **TOP_OF_RACK, oversubscription=4)
        return by_balancing(simulated)["adaptive"].slowest_flow_gbps

    assert (adaptive_gbps("scattered"), adaptive_gbps("packed")) == (100, 400)


def test_scale_up_links_bound_a_rack_of_72():
    simulated = simulate(count=4, platform="gb200-nvl72", site={"rack_power_kw": 140})
    assert (simulated.rings, simulated.bound_by) == (72, "scale-up")
    assert by_balancing(simulated)["adaptive"].busbw_gb_s == pytest.approx(900 * 72 / 71, rel=0.01)


def test_every_link_between_switches_is_in_one_load_band():
    for result in simulate().results:
        assert sum(band.links for band in result.load_bands) == 1024


def test_a_simulation_repeats_and_reports_its_progress():
    reports = []
    assert simulate(on_progress=lambda *report: reports.append(report)) == simulate()
    assert reports == [(done, 41) for done in range(1, 42)]


def test_uneven_spines_are_simulated_as_wired():
    plan = backend_plan(96, spines=12)
    router, links = Router(plan.links), plan.links.with_row_index()
    source, destination = (links.filter(tier="access")["index"][row] for row in (0, -1))
    paths = router.paths(np.full(32_000, source), np.full(32_000, destination), "ecmp", seed=0)
    flows_by_spine = np.unique(router.head[paths[:, 1]], return_counts=True)[1]
    assert (flows_by_spine / 1000).round().tolist() == [3] * 8 + [2] * 4


def test_one_server_has_nothing_to_simulate():
    with pytest.raises(DesignError, match="nothing crosses the network"):
        simulate(count=1)


@pytest.mark.parametrize(
    "settings",
    [TOP_OF_RACK, {"count": 96, "tiers": 3, "leaf_downlinks": 8, "leaves_per_group": 8}],
    ids=["two-tiers", "three-tiers"],
)
def test_collective_aware_placement_overloads_no_link_where_flowlets_do(settings):
    results = by_balancing(simulate(**settings))
    assert (results["collective"].overloaded_links, results["collective"].peak_load) == (0, 1)
    assert 0 < results["flowlet"].overloaded_links < results["ecmp"].overloaded_links
