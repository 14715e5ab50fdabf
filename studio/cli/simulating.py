"""Commands that simulate: `simulate` and `flows`.

They import the engines only when run, so that Numba does not slow the start of every command.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from planner import build_plan, limits, read_design
from planner.design.files import read_json
from planner.wording import counted
from studio.quantities import quantity


def add_commands(commands: Any) -> None:
    simulate = commands.add_parser("simulate", help="time a design's workloads on its own wiring")
    simulate.add_argument("design", type=Path, metavar="DESIGN", help="a YAML or JSON design file")
    simulate.add_argument("--json", action="store_true", help="print JSON")
    simulate.set_defaults(run=_simulate)

    flows = commands.add_parser("flows", help="time your own flows on a leaf-spine fabric")
    flows.add_argument("file", type=Path, metavar="FILE", help="a case or a list of them, in JSON")
    flows.add_argument("--json", action="store_true", help="print JSON")
    flows.set_defaults(run=_flows)


def _simulate(options: argparse.Namespace) -> int:
    from planner.simulation.all_reduce import simulate_as_designed

    design = read_design(options.design)
    plan = build_plan(design)
    results = {each.name: simulate_as_designed(plan, design, each) for each in design.workloads}
    if options.json:
        keys = {"balancing", "seeds", "time_s", "fastest_s", "slowest_s", "busbw_gb_s"}
        listed = [{"name": name, **each.model_dump(include=keys)} for name, each in results.items()]
        print(json.dumps({"workloads": listed}, indent=2))
    else:
        for name, each in results.items():
            time, bandwidth = quantity(each.time_s, "s"), quantity(each.busbw_gb_s)
            print(f"{name}: {time} with {each.balancing}, {bandwidth} GB/s of bus bandwidth")
        if not results:
            print("The design has no workloads.")
    return 0 if plan.summary.is_buildable else 1


def _flows(options: argparse.Namespace) -> int:
    from planner.simulation.cases import read_cases, run_case

    with options.file.open("rb") as file:
        content = file.read(limits.MAX_CASES_FILE_BYTES + 1)
    document = read_json(content, limits.MAX_CASES_FILE_BYTES)
    answers = [run_case(case) for case in read_cases(document)]
    if options.json:
        listed = [each.model_dump() for each in answers]
        print(json.dumps(listed if isinstance(document, list) else listed[0]))
        return 0
    for each in answers:
        step, flows = quantity(each.step_us / 1e6, "s"), counted(len(each.flow_us), "flow")
        print(f"{step} for {flows}, by the {each.engine} engine.", *each.notes)
    return 0
