"""Commands about a built cluster, which need no database: `verify` and `collect`."""

import argparse
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from planner import build_plan, read_baseline, read_design
from planner.asbuilt import collector
from planner.asbuilt.analysis import Report, analyse
from planner.asbuilt.answers import Answer, answer, verdict
from planner.asbuilt.faults import Fault
from planner.asbuilt.files import from_disk
from planner.errors import refusal
from planner.handover.output import Source


class _Answered(Report):
    answer: Answer | None


def add_commands(commands: Any) -> None:
    verify = commands.add_parser("verify", help="compare readings of a cluster with its design")
    verify.add_argument("design", type=Path, metavar="DESIGN", help="a YAML or JSON design file")
    verify.add_argument(
        *("--readings", "--lldp"),
        **{"type": Path, "nargs": "+", "action": "extend", "required": True, "metavar": "PATH"},
        help="files, folders or archives of any kind of reading",
    )
    verify.add_argument("--ask", metavar="QUESTION", help='such as "why is gpu-[001-032] slow?"')
    verify.add_argument("--baseline", type=Path, metavar="DIR", help="the plan that it grew from")
    verify.add_argument("--json", action="store_true", help="print JSON")
    verify.set_defaults(run=_verify)

    collect = commands.add_parser("collect", help="take a snapshot of this node")
    collector.add_options(collect)
    collect.set_defaults(run=collector.run)


def _verify(options: argparse.Namespace) -> int:
    design = read_design(options.design)
    files = from_disk(options.readings, time.time())
    baseline = read_baseline(options.baseline) if options.baseline else None
    source = Source.of(build_plan(design, baseline=baseline))
    analysis = analyse(files, source)
    report = analysis.report
    if report.skipped and not report.files:
        reasons = (f"{each.file}: {each.why}" for each in report.skipped[:10])
        raise refusal("", "\n".join(["No file could be read.", *reasons]))
    answered = answer(options.ask, analysis, source) if options.ask else None
    if options.json:
        print(
            _Answered(**dict(report), answer=answered).model_dump_json(indent=2, ensure_ascii=True)
        )
    else:
        _print(report, answered)
    return 1 if report.faults else 0


def _print(report: Report, answered: Answer | None) -> None:
    if answered:
        print(f"About: {answered.about}. Symptom: {answered.symptom}. Time: {answered.time}.")
        for words in answered.not_found:
            print(f"Not in the design: {words}")
    print(answered.verdict if answered else verdict(report.faults, report))
    _print_faults(answered.faults if answered else report.faults)
    links = report.links
    print(
        f"Links: {links.correct:,} correct, {links.wrong:,} wrong, {links.unverified:,} whose far "
        f"port cannot be told, {links.not_collected:,} not collected."
    )
    for each in report.skipped:
        print(f"skipped: {each.file}: {each.why}")
    for note in report.notes:
        print(f"note: {note}")


def _print_faults(faults: Sequence[Fault]) -> None:
    for rank, fault in enumerate(faults, 1):
        print(f"{rank}. {fault.code}, in {fault.rack} U{fault.u}: {fault.message} {fault.fix}")
        for words in fault.evidence:
            print(f"     {words}")
