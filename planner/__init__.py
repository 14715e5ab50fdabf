"""Railwright's planner. The names below are its supported interface; its modules are internal."""

from planner.baseline import read_baseline
from planner.design.files import read_design
from planner.design.model import Design
from planner.design.validation import parse_design
from planner.errors import DesignError
from planner.exports import write_plan
from planner.handover import export
from planner.pipeline import build_plan
from planner.plan import Plan

__all__ = [
    "Design",
    "DesignError",
    "Plan",
    "build_plan",
    "export",
    "parse_design",
    "read_baseline",
    "read_design",
    "write_plan",
]
