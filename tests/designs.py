"""Designs for tests, as plain data."""

from planner import build_plan, parse_design


def pool(name="gpu", platform="dgx-h100", count=128, role="training", **more):
    return {"name": name, "role": role, "platform": platform, "count": count, **more}


def network(role="backend", switch="qm9700", pools=("gpu",), **more):
    return {"name": role, "role": role, "pools": list(pools), "switch": switch, **more}


def design(pools=None, networks=None, **more):
    return {
        "format": 1,
        "name": "Test cluster",
        "pools": [pool()] if pools is None else pools,
        "networks": [network()] if networks is None else networks,
        **more,
    }


def backend_design(count=128, platform="dgx-h100", site=None, **settings):
    """One pool on one backend network."""
    return design([pool(platform=platform, count=count)], [network(**settings)], site=site or {})


def all_reduce(**more):
    return {"name": "sync", "kind": "all-reduce", "pool": "gpu", "bytes": 8_000_000_000, **more}


def plan_of(document):
    return build_plan(parse_design(document))


def backend_plan(*args, **settings):
    return plan_of(backend_design(*args, **settings))


def installed(plan, category):
    """A category of the bill as counts by part."""
    counts = {}
    for line in plan.bom:
        if line.category == category:
            counts[line.part] = counts.get(line.part, 0) + line.installed
    return counts


def findings(plan):
    return {finding.code: finding for finding in plan.summary.findings}
