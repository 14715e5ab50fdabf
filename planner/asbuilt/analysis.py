"""From files of readings to a ranked list of faults, and to answers."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import polars as pl

from planner.asbuilt import optics
from planner.asbuilt.cabling import Cabling, Coverage
from planner.asbuilt.diagnosis import History, diagnose
from planner.asbuilt.directory import Directory
from planner.asbuilt.drift import drift
from planner.asbuilt.faults import Fault
from planner.asbuilt.files import File
from planner.asbuilt.host_qos import host_qos_faults
from planner.asbuilt.modules import optics_faults
from planner.asbuilt.readings import Readings, Skipped
from planner.configs.systems import SYSTEMS
from planner.errors import DesignError
from planner.frozen import Frozen
from planner.handover.output import Source
from planner.wording import counted


class Report(Frozen):
    """Counters are judged over the last day of readings."""

    faults: tuple[Fault, ...]
    links: Coverage
    files: int
    skipped: tuple[Skipped, ...]
    configurations: int
    ports_with_optics: int
    ports_with_rates: int
    nodes: int
    # Seconds since 1970.
    newest_s: float
    notes: tuple[str, ...]


class _Record(Frozen):
    report: Report
    standing: tuple[Fault, ...]


@dataclass(frozen=True)
class Analysis:
    report: Report
    # The faults that no window of time changes, before any symptom is folded into them.
    standing: tuple[Fault, ...]
    history: History
    # The readings of the modules that have a fault.
    gauges: pl.DataFrame

    def pack(self) -> bytes:
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            record = _Record(report=self.report, standing=self.standing)
            archive.writestr("record.json", record.model_dump_json(), zipfile.ZIP_DEFLATED)
            for number, table in enumerate((self.history.gauges, self.history.rises, self.gauges)):
                with archive.open(f"{number}.parquet", "w") as file:
                    table.write_parquet(file)
        return content.getvalue()

    @classmethod
    def unpack(cls, content: bytes) -> "Analysis":
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            record = _Record.model_validate_json(archive.read("record.json"))
            hosts, rises, gauges = (pl.read_parquet(archive.read(f"{n}.parquet")) for n in range(3))
        return cls(record.report, record.standing, History(hosts, rises), gauges)


def _of_configurations(readings: Readings, source: Source, notes: list[str]) -> Iterator[Fault]:
    if not (readings.configs or readings.host_qos):
        return
    try:
        configs = source.configs
    except DesignError as error:
        notes.append(f"No configuration or QoS was compared. {error.problems[0].message}")
        return
    directory, routers = readings.directory, dict(configs.routers.select("device", "part").rows())
    for (device, system), text in sorted(readings.configs.items()):
        if device in routers and SYSTEMS[system].runs_on(
            source.plan.catalog.switches[routers[device]]
        ):
            yield from drift(directory, configs, device, system, text)
        else:
            name = directory.names[device]
            notes.append(f"The configuration of {name} was not compared: none such is generated.")
    yield from host_qos_faults(readings, configs)


def analyse(files: Iterable[File], source: Source, notes: Iterable[str] = ()) -> Analysis:
    """A file that cannot be read is only skipped."""
    files, plan = list(files), source.plan
    directory = Directory(plan)
    readings, notes = Readings(files, directory), list(notes)
    samples, cabling = readings.samples, Cabling(directory, readings.sightings)
    gauges, history = optics.gauges(samples, directory), History.of(samples)
    standing = (
        *cabling.faults(),
        *_of_configurations(readings, source, notes),
        *optics_faults(optics.signs(gauges), directory),
    )
    if unplanned := readings.unplanned_ports:
        notes.append(
            f"{counted(len(unplanned), 'port')} with readings, such as {unplanned[0]}, could not "
            "be matched to a link of the design."
        )
    report = Report(
        faults=diagnose(standing, history, history.last_day, directory),
        links=cabling.coverage,
        files=readings.files,
        skipped=readings.skipped,
        configurations=len(readings.configs),
        ports_with_optics=gauges["end"].n_unique(),
        ports_with_rates=history.rises.filter(history.last_day.holds())["end"].n_unique(),
        nodes=history.gauges["device"].n_unique(),
        newest_s=history.newest_s or max((each.time_s for each in files), default=0),
        notes=notes,
    )
    plotted = [end for fault in standing for end, _ in fault.series]
    return Analysis(report, standing, history, gauges.filter(pl.col("end").is_in(plotted)))


def fix_list(faults: Iterable[Fault]) -> pl.DataFrame:
    """In the order of a walk round the floor, each with its rank."""
    schema = {"rank": pl.Int64, "rack": pl.String, "u": pl.Int64} | dict.fromkeys(
        ("device", "code", "message", "fix", "cable_ids", "evidence"), pl.String
    )
    rows = [
        each.model_dump()
        | {"rank": rank, "cable_ids": " ".join(each.cable_ids), "evidence": " ".join(each.evidence)}
        for rank, each in enumerate(faults, 1)
    ]
    return pl.DataFrame(rows, schema).sort("rack", -pl.col("u"), "rank")
