"""Any design either gives a plan that keeps the invariants, or is refused with a reason."""

from typing import get_args

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from planner import DesignError
from planner.catalog.catalog import load_catalog
from planner.design.model import Media, Topology
from planner.outline import outline
from tests.designs import design, network, plan_of, pool
from tests.planner.invariants import check_plan

CATALOG = load_catalog()
GPU_PLATFORMS = [key for key, each in CATALOG.platforms.items() if each.gpus]
FABRIC_SWITCHES = [key for key, each in CATALOG.switches.items() if each.use == "fabric"]

OPTIONAL_SETTINGS = {
    "topology": st.sampled_from(get_args(Topology)),
    "oversubscription": st.sampled_from([0.86, 1, 1.5, 2, 3, 7]),
    "planes": st.sampled_from([1, 2]),
    "uplink_gbps": st.sampled_from([200, 400, 800]),
    "tiers": st.integers(1, 3),
    "leaf_downlinks": st.integers(4, 32),
    "leaf_uplinks": st.integers(1, 16),
    "leaves_per_group": st.integers(1, 8),
    "spine_downlinks": st.integers(8, 48),
    "min_spines": st.integers(1, 4),
    "pack_rails": st.booleans(),
    "spine_switch": st.sampled_from(FABRIC_SWITCHES),
    "media": st.sampled_from(get_args(Media)),
}


@st.composite
def some_settings(draw):
    keys = draw(st.lists(st.sampled_from(list(OPTIONAL_SETTINGS)), max_size=3, unique=True))
    return {key: draw(OPTIONAL_SETTINGS[key]) for key in keys}


@st.composite
def designs(draw):
    pools = []
    for name in ["one", "two"][: draw(st.integers(1, 2))]:
        platform = CATALOG.platforms[draw(st.sampled_from(GPU_PLATFORMS))]
        pools.append(pool(name, platform.id, draw(st.integers(1, 70 // platform.nodes))))
    names = [each["name"] for each in pools]
    switches = st.sampled_from(FABRIC_SWITCHES)
    networks = [network("backend", draw(switches), names, **draw(some_settings()))]
    if draw(st.booleans()):
        pools.append(pool("store", "storage-node", draw(st.integers(1, 30)), "storage"))
        names = [*names, "store"]
        networks.append(network("frontend", draw(switches), names, **draw(some_settings())))
    if draw(st.booleans()):
        networks.append(
            network("management", draw(st.sampled_from(["sn2201", "7010tx-48"])), names)
        )
    return design(pools, networks, site={"rack_power_kw": draw(st.sampled_from([16, 44, 150]))})


@settings(max_examples=120)
@given(designs())
def test_a_design_is_planned_soundly_or_refused_with_a_field(document):
    try:
        plan = plan_of(document)
    except DesignError as error:
        problems = error.problems
    else:
        problems = ()
    assert all(problem.field.startswith("networks[") for problem in problems)
    assume(not problems)

    check_plan(plan)
    for name in plan.summary.networks:
        drawn = sum(bundle.links for bundle in outline(plan, name).bundles)
        assert drawn == plan.links.filter(network=name, plane=0).height
