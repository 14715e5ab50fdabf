"""The `export` command, which needs no database."""

import argparse
import sys
from pathlib import Path
from typing import Any

from planner import build_plan, read_baseline, read_design
from planner.handover import CHANGES, FORMATS, stale_files, write
from planner.handover.bundle import ALL, README, attempt, keys_of, read_me
from planner.handover.output import Source
from planner.pipeline import as_baseline


def add_commands(commands: Any) -> None:
    formats = [*FORMATS, *CHANGES, ALL]
    parser = commands.add_parser("export", help="write files for installers, switches and tools")
    parser.add_argument("design", type=Path, metavar="DESIGN", help="a YAML or JSON design file")
    parser.add_argument(
        "--to",
        type=str.lower,
        choices=formats,
        required=True,
        metavar="FORMAT",
        help=", ".join(formats),
    )
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to write")
    parser.add_argument(
        "--baseline", type=Path, metavar="DIR", help="an earlier plan, as installed"
    )
    parser.add_argument(
        "--since", type=Path, metavar="DESIGN", help="the installed design, for reissue and diff"
    )
    parser.set_defaults(run=_export)


def _export(options: argparse.Namespace) -> int:
    design = read_design(options.design)
    baseline = read_baseline(options.baseline) if options.baseline else None
    since = build_plan(read_design(options.since), baseline=baseline) if options.since else None
    plan = build_plan(design, baseline=as_baseline(since) if since else baseline)
    earlier = Source(since, since.design, edition=options.since.name) if since else None
    source = Source(plan, plan.design, earlier, edition=options.design.name)
    errors = [each.message for each in plan.summary.findings if each.severity == "error"]
    if options.to == ALL:
        written, refusals = _export_all(source, options.out)
        errors, notes = errors + refusals, source.warnings
    else:
        output = (FORMATS | CHANGES)[options.to].make(source)
        write(output, options.out)
        written, notes = list(output.files), output.notes
    for note in notes:
        print(f"{'warning' if note in source.warnings else 'note'}: {note}")
    for warning in stale_files(options.out, written):
        print(f"warning: {warning}")
    for message in errors:
        print(f"error: {message}", file=sys.stderr)
    print(f"The files are in {options.out}")
    return 1 if errors else 0


def _export_all(source: Source, folder: Path) -> tuple[list[str], list[str]]:
    """Gives the paths that were written, and what kept some formats from being written."""
    entries, written = [], [README]
    for key in keys_of(source):
        entry, output = attempt(key, source)
        entries.append(entry)
        if entry.files:
            write(output, folder / key)
            written += [f"{key}/{path}" for path in output.files]
    (folder / README).write_text(read_me(source.title, entries), encoding="utf-8")
    return written, list(dict.fromkeys(str(each) for entry in entries for each in entry.refusals))
