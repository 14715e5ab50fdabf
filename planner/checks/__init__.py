"""The design review: one small function for each kind of finding."""

from typing import get_args

from planner.checks import cabling, facility, networks
from planner.plan import Plan
from planner.summary import Finding, Severity

_CHECKS = (
    cabling.links_without_a_part,
    cabling.splitter_legs_apart,
    cabling.generic_parts,
    facility.racks_over_power,
    facility.racks_over_cooling,
    facility.liquid_without_supply,
    networks.gpu_fabric_oversubscribed,
    networks.single_spine,
    networks.gpu_pool_without_fabric,
    networks.pool_without_management,
    networks.no_fabric_manager,
    networks.whole_rack_management_ports,
)


def review(plan: Plan) -> tuple[Finding, ...]:
    """Every finding, the gravest first."""
    findings = [finding for check in _CHECKS for finding in check(plan)]
    return tuple(sorted(findings, key=lambda each: get_args(Severity).index(each.severity)))
