"""All files together, with their devices and ports found in the plan."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import polars as pl

from planner import limits
from planner.asbuilt import readers
from planner.asbuilt.directory import Directory
from planner.asbuilt.files import File
from planner.asbuilt.readers.reading import (
    OWN,
    SAMPLES,
    HostQos,
    Reading,
    Sighting,
    UnreadableError,
    text,
)
from planner.asbuilt.readers.sheets import BY_CABLE
from planner.frozen import Frozen

_EXAMPLES = 3
_PLACES = pl.Schema(
    dict.fromkeys(("device", "port"), pl.Categorical()) | dict.fromkeys(("row", "end"), pl.Int32)
)


class Skipped(Frozen):
    file: str
    why: str


class _Dated(NamedTuple):
    time_s: float
    value: Any


class Readings:
    """Of neighbours, configurations and QoS, only the newest counts."""

    def __init__(self, files: Iterable[File], directory: Directory) -> None:
        self.directory = directory
        self.files = 0
        self.skipped: list[Skipped] = []
        # Ports that have readings and no planned link, such as those that are not in use.
        self.unplanned_ports: list[str] = []
        self._sightings: dict[int, _Dated] = {}
        self._configs: dict[tuple[int, str], _Dated] = {}
        self._host_qos: dict[int, _Dated] = {}
        self._rows: list[tuple[Any, ...]] = []
        self._tables: list[pl.DataFrame] = []
        self._samples = 0
        for file in files:
            try:
                if file.problem:
                    raise UnreadableError(file.problem)
                self._take(file, readers.read(file.content))
                self.files += 1
            except UnreadableError as error:
                self.skipped.append(Skipped(file=file.name, why=str(error)))
        # The columns are time_s, device, end (null for a whole device), metric, lane and value.
        self.samples = self._placed_samples()

    @property
    def sightings(self) -> dict[int, list[Sighting]]:
        return {device: each.value for device, each in self._sightings.items()}

    @property
    def configs(self) -> dict[tuple[int, str], str]:
        """By device and system."""
        return {key: each.value for key, each in self._configs.items()}

    @property
    def host_qos(self) -> dict[int, HostQos]:
        """By the end of a link."""
        return {end: each.value for end, each in self._host_qos.items()}

    def _owner(self, file: File, reading: Reading) -> int:
        device = self.directory.device(reading.device) if reading.device else None
        if device is None:
            device = self.directory.device_in_path(file.name)
        if device is None:
            example = self.directory.names[-1 if reading.config else 0]
            whose = f"It is of '{reading.device}', which is" if reading.device else "Its name has"
            raise UnreadableError(f"{whose} no device of the design. Name it like {example}.json.")
        return device

    def _take(self, file: File, reading: Reading) -> None:
        time_s, directory = reading.time_s or file.time_s, self.directory
        if reading.table is not None:
            self._take_table(file, reading, reading.table)
            return
        if reading.listed and OWN not in reading.listed:
            self._take_fabric(reading, time_s)
            return
        if not (reading.listed or reading.samples or reading.config or reading.host_qos):
            raise UnreadableError("It holds no reading that is used.")
        device = self._owner(file, reading)
        for spellings in reading.aliases:
            directory.learn(device, spellings)
        if reading.listed:
            self._see(device, reading.sightings, time_s)
        if reading.config:
            _keep_newer(self._configs, (device, reading.config[0]), time_s, reading.config[1])
        for qos in reading.host_qos:
            if (end := directory.end(device, [qos.port])) is not None:
                _keep_newer(self._host_qos, end, time_s, qos)
        self._count(len(reading.samples))
        name = directory.names[device]
        self._rows += [(time_s, name, *sample) for sample in reading.samples]

    def _count(self, samples: int) -> None:
        if self._samples + samples > limits.MAX_SAMPLES:
            raise UnreadableError(f"With it there would be over {limits.MAX_SAMPLES:,} readings.")
        self._samples += samples

    def _see(self, device: int, sightings: list[Sighting], time_s: float) -> None:
        """Files of one moment add up, as a switch's ports may be listed in several."""
        earlier = self._sightings.get(device)
        same = earlier.value if earlier and earlier.time_s == time_s else []
        _keep_newer(self._sightings, device, time_s, same + sightings)

    def _take_fabric(self, reading: Reading, time_s: float) -> None:
        by_name = defaultdict(list)
        for sighting in reading.sightings:
            by_name[sighting.device].append(sighting)
        known = {n: d for n in reading.listed if (d := self.directory.device(n)) is not None}
        if not known:
            raise UnreadableError(
                f"None of its switches, such as '{reading.listed[0]}', is the design's."
            )
        for name, device in known.items():
            self._see(device, by_name[name], time_s)

    def _take_table(self, file: File, reading: Reading, table: pl.DataFrame) -> None:
        if table.is_empty():
            raise UnreadableError("It holds no reading that is used.")
        if (table["device"] == OWN).any():
            own = self.directory.names[self._owner(file, reading)]
            table = table.with_columns(pl.col("device").cast(str).replace(OWN, own)).cast(SAMPLES)
        names = table["device"].unique(maintain_order=True)
        strangers = [n for n in names if n != BY_CABLE and self.directory.device(n) is None]
        if len(strangers) == len(names):
            raise UnreadableError(
                f"None of its devices, such as {strangers[0][:60]!r}, is the design's."
            )
        if strangers:
            examples = ", ".join(repr(name[:60]) for name in strangers[:_EXAMPLES])
            why = f"The rows of devices that are not in the design are left out: {examples}."
            self.skipped.append(Skipped(file=file.name, why=why))
        self._count(table.height)
        self._tables.append(table.with_columns(pl.col("time_s").fill_null(file.time_s)))

    def _placed_samples(self) -> pl.DataFrame:
        samples = pl.concat([pl.DataFrame(self._rows, SAMPLES, orient="row"), *self._tables])
        self._rows, self._tables = [], []
        directory, plan = self.directory, self.directory.plan
        spelt = samples.select("device", "port").unique(maintain_order=True)
        cables = {}
        if (spelt["device"] == BY_CABLE).any():
            ids = plan.cables["id"].gather(plan.links["cable"])
            cables = {cable: 2 * link for link, cable in reversed(list(enumerate(ids)))}
        devices = {name: directory.device(name) for name in spelt["device"].unique()}

        places = []
        for name, port in spelt.iter_rows():
            if (device := devices[name]) is not None:
                end = directory.end(device, [port])
            elif name == BY_CABLE and (end := cables.get(port.lower())) is not None:
                device = directory.ends[end].device
            if device is not None and (end is not None or not port):
                places.append((name, port, device, end))
            elif device is not None or name == BY_CABLE:
                self.unplanned_ports.append(text(f"{name} {port}"[:100]))
        placed = pl.LazyFrame(places, _PLACES, orient="row")
        return (
            samples.lazy()
            .join(placed, on=["device", "port"], maintain_order="left")
            .select("time_s", pl.col("row").alias("device"), "end", "metric", "lane", "value")
            # A file that is sent twice counts once.
            .unique(["time_s", "device", "end", "metric", "lane"], keep="last")
            .collect()
        )


def _keep_newer(kept: dict[Any, _Dated], key: Any, time_s: float, value: Any) -> None:
    if key not in kept or kept[key].time_s <= time_s:
        kept[key] = _Dated(time_s, value)
