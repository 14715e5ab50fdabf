"""The tabs for the design review, and for growth from what is installed."""

from typing import get_args

from planner import Plan
from planner.summary.findings import Tier
from studio.workspace.tables import Column, table
from studio.workspace.tabs.request import Context, Request

CHANGES = (
    Column("action", "Action"),
    Column("a_device", "From"),
    Column("old_z_device", "Installed"),
    Column("z_device", "Planned"),
)


def review(request: Request, plan: Plan) -> Context:
    findings = request.workspace.findings
    return {"by_tier": {tier: [f for f in findings if f.tier == tier] for tier in get_args(Tier)}}


def growth(request: Request, plan: Plan) -> Context:
    versions = request.workspace.project.versions.exclude(plan=None).only("number", "message")
    return {
        "versions": versions,
        "changes": table("changes", plan.changes, CHANGES, request.query),
    }
