"""A finding's remedy must clear it, and must not make the plan impossible to build."""

import pytest

from planner import build_plan
from tests.designs import backend_design, design, findings, network, plan_of, pool

ROCE = {"switch": "sn5600"}
ONE_SPINE = {"tiers": 2, "pack_rails": True, "leaf_downlinks": 32, "leaf_uplinks": 32}
STORAGE = pool("store", "storage-node", 4, "storage")
FAR_ROWS = {"racks_per_row": 2, "row_pitch_m": 10}


def small(**settings):
    return backend_design(16, **settings)


@pytest.mark.parametrize(
    ("code", "document"),
    [
        ("no-medium", backend_design(site=FAR_ROWS, media="multimode")),
        ("no-medium", backend_design(site=FAR_ROWS, uplink_parts=["nv-800g-2xsr4-finned"])),
        ("rack-over-power", small(site={"rack_power_kw": 8})),
        ("circuits-overloaded", small(site={"circuit_amps": 20, "circuits_per_feed": 1})),
        ("feed-redundancy", small()),
        ("feed-redundancy", small(site={"feeds": 1})),
        ("supply-redundancy", small()),
        ("cooling-class", small(platform="dgx-b200", site={"rack_power_kw": 60})),
        ("needs-liquid", backend_design(1, "gb200-nvl72", {"rack_power_kw": 140})),
        ("rack-not-moved", small(site={"rack_places": [{"device": "gone", "place": "A01"}]})),
        ("oversubscribed", backend_design(oversubscription=3)),
        ("oversubscribed", backend_design(leaf_downlinks=48, leaf_uplinks=16)),
        ("oversubscribed", backend_design(tiers=3, spine_oversubscription=3)),
        ("uneven-uplinks", backend_design(96, spines=13)),
        ("single-point-of-failure", backend_design(8, **ROCE, **ONE_SPINE)),
        ("single-homed", design(networks=[network("frontend", "sn5600", topology="top-of-rack")])),
        ("unused-setting", backend_design(leaves_per_group=8)),
        ("pool-not-connected", design(networks=[])),
        ("pool-not-connected", design([pool(), pool("more", count=4)])),
        ("pool-not-connected", design([pool(), pool("amd", "amd-mi300x-8", 4)])),
        ("pool-not-connected", design([pool(), STORAGE])),
        ("pool-not-connected", design([pool(), pool("ufm", "ufm-appliance", 2, "management")])),
        ("no-management", small()),
        ("no-management", design([pool(), STORAGE], [network("management", "sn2201")])),
        ("no-fabric-manager", small()),
        (
            "shared-backend",
            design([pool(), pool("chat", role="inference")], [network(pools=["gpu", "chat"])]),
        ),
        ("pfc-headroom", small(**ROCE, pfc_xoff_kb=2000)),
        ("ecn-after-pfc", small(**ROCE, ecn_max_kb=400)),
        ("balancing-support", backend_design(**ROCE, balancing="flowlet")),
        ("ecmp-collisions", backend_design(**ROCE)),
        ("rail-alignment", backend_design(topology="top-of-rack")),
        ("cross-rail", backend_design(8, "pcie-l40s-4", **ROCE, topology="rail-only")),
    ],
)
def test_a_remedy_clears_its_finding(code, document):
    before = plan_of(document)
    found = findings(before)[code]
    after = build_plan(found.remedy.applied_to(before.design))
    assert (code, found.severity) not in [(x.code, x.severity) for x in after.summary.findings]
    assert after.summary.is_buildable


def test_more_circuits_are_not_offered_to_a_rack_with_power_shelves():
    site = {"rack_power_kw": 140, "cooling": "liquid", "circuit_amps": 40}
    assert (
        findings(plan_of(backend_design(1, "gb200-nvl72", site)))["feed-redundancy"].remedy is None
    )


def test_a_remedy_that_cannot_be_sized_is_not_offered():
    found = findings(plan_of(backend_design(1, leaf_downlinks=1, leaf_uplinks=1)))
    assert found["single-point-of-failure"].remedy is None


def test_a_pool_gets_a_new_network_where_the_existing_one_cannot_take_it():
    pools = [pool(), pool("web", "services-node", 4, "services")]
    found = findings(plan_of(design(pools, [network(), network("frontend", "qm9700")])))
    assert found["pool-not-connected"].remedy.label == "Add a frontend network"
