"""How the configurations and addresses of two designs differ."""

import difflib
from collections.abc import Callable, Iterator
from functools import partial

import polars as pl

from planner.configs.names import plain
from planner.configs.port_checks import check_port_names
from planner.configs.systems import SYSTEMS, own_system_or_frr
from planner.configs.tenant_warnings import some_of
from planner.exports.csv import to_csv
from planner.handover import infiniband
from planner.handover.configuring import hosts, sonic_vrfs, switch_text
from planner.handover.output import Files, NotNeededError, Output, Source
from planner.wording import counted

_OF_AN_ADDRESS = ("address", "asn", "next_hop", "tenant", "vlan")


def diff(source: Source) -> Output:
    earlier = source.earlier
    for side in (earlier, source):
        check_port_names(side.configs, own_system_or_frr)
    files: Files = {}
    notes = [*source.warnings, f"These are the changes since {earlier.title}."]
    # Equal models need no rendering, which is most of the work.
    unchanged = {
        name
        for name in set(earlier.configs.routers["name"]) & set(source.configs.routers["name"])
        if earlier.configs.switch(name) == source.configs.switch(name)
    }
    kinds: dict[str, Callable[[Source], Files]] = {
        "Switches": _switches,
        "Linux scripts": _linux_scripts,
        "SONiC's VRF files": _sonic_vrfs,
        "Host files": _host_files,
        "Partition files": _partitions,
    }
    for kind, files_of in kinds.items():
        old, new = files_of(earlier), files_of(source)
        changed = [
            path
            for path in new | old
            if path not in unchanged and _text(old, path) != _text(new, path)
        ]
        files |= {f"{path}.diff": partial(_unified, source, old, new, path) for path in changed}
        if old or new:
            notes.append(f"{kind}: {_tally(old, new, len(changed))}")

    addresses = _changed_addresses(earlier, source)
    if addresses.height:
        files["addresses.csv"] = partial(to_csv, addresses)
    return Output(files, [*notes, *_address_notes(addresses)])


def _switches(source: Source) -> Files:
    """Each in its own system, or as FRR if that has no templates."""
    return {name: partial(switch_text, key, source.configs, name) for name, key in _systems(source)}


def _systems(source: Source) -> list[tuple[str, str]]:
    parts, switches = source.plan.catalog.switches, source.configs.routers.select("name", "part")
    return [(name, own_system_or_frr(parts[part])) for name, part in switches.rows()]


def _linux_scripts(source: Source) -> Files:
    """FRR's files lack the VLANs and access lists that other systems' have."""
    return {
        f"linux/{name}.{SYSTEMS['linux'].suffix}": partial(
            switch_text, "linux", source.configs, name
        )
        for name, key in _systems(source)
        if key == "frr"
    }


def _sonic_vrfs(source: Source) -> Files:
    return sonic_vrfs(source.configs, [name for name, key in _systems(source) if key == "sonic"])


def _in_folder(folder: str, make: Callable[[Source], Output], source: Source) -> Files:
    try:
        return {f"{folder}/{path}": file for path, file in make(source).files.items()}
    except NotNeededError:
        return {}


def _host_files(source: Source) -> Files:
    return _in_folder("hosts", hosts, source)


def _partitions(source: Source) -> Files:
    """A change of the expected topology is one of cables, which the reissue lists."""
    files = _in_folder("infiniband", infiniband.fabrics, source)
    return {path: file for path, file in files.items() if not path.endswith(".net")}


def _text(files: Files, path: str) -> str:
    return Output(files).content(path).decode() if path in files else ""


def _unified(source: Source, old: Files, new: Files, path: str) -> str:
    before, after = (_text(side, path).splitlines(True) for side in (old, new))
    titles = plain(source.earlier.title), plain(source.title)
    return "".join(difflib.unified_diff(before, after, f"old/{path}", f"new/{path}", *titles))


def _tally(old: Files, new: Files, changed: int) -> str:
    added, removed = len(new.keys() - old.keys()), len(old.keys() - new.keys())
    return (
        f"{changed - added - removed:,} change, {added:,} are new, {removed:,} go, and "
        f"{len(new) + removed - changed:,} stay as they are."
    )


def _changed_addresses(earlier: Source, source: Source) -> pl.DataFrame:
    """A row for each interface that differs, with what it has and what it had."""
    key = ("device", "port")
    old, new = (side.configs.addresses.table() for side in (earlier, source))
    old = old.select(*key, pl.col(_OF_AN_ADDRESS).name.prefix("old_"))
    both = new.select(*key, *_OF_AN_ADDRESS).join(
        old, on=key, how="full", coalesce=True, maintain_order="left_right"
    )
    differs = (pl.col(each).ne_missing(pl.col(f"old_{each}")) for each in _OF_AN_ADDRESS)
    change = pl.coalesce(
        pl.when(pl.col("old_address").is_null()).then(pl.lit("add")),
        pl.when(pl.col("address").is_null()).then(pl.lit("remove")),
        pl.lit("change"),
    )
    return both.filter(pl.any_horizontal(differs)).select(change.alias("change"), pl.all())


def _address_notes(addresses: pl.DataFrame) -> Iterator[str]:
    changed, added, removed = (
        addresses.filter(change=each) for each in ("change", "add", "remove")
    )
    yield f"Addresses: {changed.height:,} change, {added.height:,} are new, {removed.height:,} go."
    # A tenant that is only renamed keeps its VLANs.
    moved = changed.filter(
        pl.col("tenant") != pl.col("old_tenant"), pl.col("vlan") != pl.col("old_vlan")
    )
    for (old, new), rows in moved.group_by("old_tenant", "tenant", maintain_order=True):
        nodes = rows["device"].unique(maintain_order=True).to_list()
        yield f"From tenant '{old}' to '{new}': {counted(len(nodes), 'node')}, {some_of(nodes)}."
