"""The cables that are seen, against those that were planned."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from planner.asbuilt.directory import MANAGEMENT_PORT, Directory, port_key
from planner.asbuilt.faults import Fault, fault_at
from planner.asbuilt.instructions import swap_instruction
from planner.asbuilt.readers.reading import Sighting
from planner.frozen import Frozen

_SCORES = {
    "missing": 88,
    "wrong-rail": 86,
    "swapped": 84,
    "wrong-device": 82,
    "wrong-port": 80,
    "unexpected": 35,
}
# No job's traffic goes over it.
_SHARE_ON_MANAGEMENT = 0.4


class Coverage(Frozen):
    """Planned links, by what is known of each."""

    correct: int = 0
    wrong: int = 0
    # The right device, or one with no name, whose port cannot be told.
    unverified: int = 0
    not_collected: int = 0
    # Switches whose neighbours no file lists.
    switches_not_collected: tuple[str, ...] = ()


class _Seen(NamedTuple):
    """A port, as far as it can be found in the plan."""

    words: str
    is_named: bool
    device: int | None
    end: int | None
    # Whether its port was clearly named, planned or not.
    has_port: bool


class Cabling:
    def __init__(self, directory: Directory, sightings: dict[int, list[Sighting]]) -> None:
        self._directory, self._listed = directory, set(sightings)
        self._ends, plan = directory.ends, directory.plan
        self._tiers: list[str] = plan.links["tier"].to_list()
        self._management = {n.name for n in plan.design.networks if n.role == "management"}
        # What each planned port sees, and what is seen from ports that should be empty.
        self._from: dict[int, list[_Seen]] = defaultdict(list)
        self._strays: list[tuple[_Seen, _Seen]] = []
        for device, seen in sightings.items():
            for sighting in seen:
                self._note(device, sighting)

        self._verdicts = [self._verdict(link) for link in range(len(self._tiers))]
        self._excuse_the_silent()
        # For each link that is wrong: one of its ends, and what that is plugged into.
        self._found: dict[int, list[tuple[int, _Seen]]] = {}
        self._follow_wrong_links()

    def _note(self, device: int, sighting: Sighting) -> None:
        directory = self._directory
        far = self._resolve(sighting)
        if (end := directory.end(device, [sighting.port])) is not None:
            self._from[end].append(far)
        elif directory.is_switch(device) and directory.is_a_port(device, sighting.port):
            words = f"{directory.names[device]} {sighting.port.replace('#', 'port ')}"
            self._strays.append((_Seen(words, True, device, None, True), far))

    def _resolve(self, sighting: Sighting) -> _Seen:
        directory, name = self._directory, sighting.far_device
        device = directory.device(name) if name else None
        if device is None:
            return _Seen(
                f"'{name}'" if name else "a device with no name", bool(name), None, None, False
            )
        if (end := directory.end(device, sighting.far_ports)) is not None:
            return _Seen("", True, device, end, True)
        port = next((p for p in sighting.far_ports if directory.is_a_port(device, p)), "")
        words = f"{directory.names[device]} {port.replace('#', 'port ')}".strip()
        return _Seen(words, True, device, None, bool(port) and port_key(port) != MANAGEMENT_PORT)

    def _could_be(self, seen: _Seen, end: int) -> bool:
        return seen.end == end or (seen.device == self._ends[end].device and not seen.has_port)

    def _verdict(self, link: int) -> str:
        verdicts = set()
        for end in (2 * link, 2 * link + 1):
            seen, own = self._from.get(end), self._ends[end]
            if not seen:
                # A node or a management port may simply not speak LLDP.
                speaks = self._directory.is_switch(own.device) and own.name != MANAGEMENT_PORT
                verdicts.add(
                    "missing" if speaks and own.device in self._listed else "not_collected"
                )
            elif any(each.end == end ^ 1 for each in seen):
                verdicts.add("correct")
            elif any(self._could_be(each, end ^ 1) for each in seen):
                verdicts.add("unverified")
            elif self._tiers[link] == "external":
                # The routers out there have names of their own.
                verdicts.add("wrong" if any(e.device is not None for e in seen) else "unverified")
            else:
                verdicts.add("wrong" if any(each.is_named for each in seen) else "unverified")
        order = ("wrong", "correct", "unverified", "missing", "not_collected")
        return next(each for each in order if each in verdicts)

    def _excuse_the_silent(self) -> None:
        """BMCs and PDUs of a kind are not missing if none of that kind is ever heard."""
        parts = self._directory.plan.devices.select("role", "pool", "part").rows()
        kinds = {
            link: parts[self._ends[2 * link].device]
            for link, tier in enumerate(self._tiers)
            if tier == "access" and self._ends[2 * link].network in self._management
        }
        heard = {kind for link, kind in kinds.items() if self._from.get(2 * link + 1)}
        for link, kind in kinds.items():
            if kind not in heard and self._verdicts[link] == "missing":
                self._verdicts[link] = "not_collected"

    def _follow_wrong_links(self) -> None:
        """A link whose own ports are silent may yet be seen from somewhere else."""
        for link, verdict in enumerate(self._verdicts):
            if verdict == "wrong":
                self._found[link] = [
                    (end, seen)
                    for end in (2 * link, 2 * link + 1)
                    for seen in self._from.get(end, ())
                    if seen.is_named and not self._could_be(seen, end ^ 1)
                ]
        misplaced = [
            (_Seen("", True, self._ends[end].device, end, True), seen)
            for found in self._found.values()
            for end, seen in found
        ]
        for near, far in (*misplaced, *self._strays):
            end = self._lost_end(far, near)
            if end is not None:
                self._verdicts[end // 2] = "wrong"
                self._found[end // 2] = [(end, near)]

    def _lost_end(self, seen: _Seen, by: _Seen) -> int | None:
        if seen.end is not None:
            return (
                seen.end if self._verdicts[seen.end // 2] in ("missing", "not_collected") else None
            )
        if seen.device is None or seen.has_port:
            return None
        own = self._directory.ends_of[seen.device]
        lost = [end for end in own if self._verdicts[end // 2] == "missing"]
        return min(lost, key=lambda end: self._ends[end ^ 1].device != by.device, default=None)

    @property
    def coverage(self) -> Coverage:
        counts = Counter("wrong" if each == "missing" else each for each in self._verdicts)
        directory = self._directory
        switches = (
            name
            for device, name in enumerate(directory.names)
            if directory.is_switch(device) and device not in self._listed
        )
        return Coverage(**counts, switches_not_collected=tuple(switches))

    def faults(self) -> list[Fault]:
        """One for each cable or swapped pair, however many links it carries."""
        by_cables: dict[frozenset[str], Fault] = {}
        for fault in self._faults_by_link():
            first = by_cables.setdefault(frozenset(fault.cable_ids), fault)
            links = tuple(dict.fromkeys((*first.links, *fault.links)))
            by_cables[frozenset(fault.cable_ids)] = first.model_copy(update={"links": links})
        return [*by_cables.values(), *self._unexpected()]

    def _faults_by_link(self) -> Iterator[Fault]:
        swapped: set[int] = set()
        for link in self._found:
            if link not in swapped and (other := self._swapped_with(link, swapped)) is not None:
                swapped |= {link, other}
                yield self._swap(link, other)
        yield from (self._misplaced(link) for link in self._found if link not in swapped)
        yield from (self._missing(n) for n, each in enumerate(self._verdicts) if each == "missing")

    def _leads_to(self, link: int, other: int) -> bool:
        """Whether all that is known of the link has its ends at the other's opposite ends."""
        return all(self._could_be(seen, 2 * other + 1 - end % 2) for end, seen in self._found[link])

    def _swapped_with(self, link: int, taken: set[int]) -> int | None:
        _, seen = self._found[link][0]
        if seen.device is None:
            return None
        ends = self._directory.ends_of[seen.device] if seen.end is None else [seen.end]
        for other in (end // 2 for end in ends):
            is_free = other != link and other in self._found and other not in taken
            # Two ports must have been heard, or it may be one cable that is seen from both.
            if (
                is_free
                and self._leads_to(link, other)
                and self._leads_to(other, link)
                and self._pairs(link, other) > 1
            ):
                return other
        return None

    def _pairs(self, link: int, other: int) -> int:
        """How many of the two crossed connections were seen."""
        return len(
            {end % 2 for end, _ in self._found[link]}
            | {1 - end % 2 for end, _ in self._found[other]}
        )

    def _words(self, seen: _Seen) -> str:
        return seen.words if seen.end is None else self._directory.label(seen.end)

    def _fault(self, code: str, end: int, links: list[int], message: str, fix: str) -> Fault:
        is_minor = self._ends[end].network in self._management
        return fault_at(
            self._directory,
            self._ends[end].device,
            links,
            code=code,
            area="cabling",
            score=_SCORES[code] * (_SHARE_ON_MANAGEMENT if is_minor else 1),
            message=message,
            fix=fix,
            evidence=tuple(
                f"{self._directory.label(own)} is joined to {self._words(seen)}, and not to "
                f"{self._directory.label(own ^ 1)}."
                for link in links
                for own, seen in self._found.get(link, ())[:1]
            ),
        )

    def _swap(self, link: int, other: int) -> Fault:
        end, instruction = swap_instruction(self._directory, link, other)
        rails = sorted({self._ends[2 * each].rail or 0 for each in (link, other)})
        is_across = len(rails) > 1 and self._tiers[link] == "access"
        why = f"Rails {rails[0]} and {rails[-1]} are crossed." if is_across else "They are crossed."
        return self._fault("swapped", end, [link, other], instruction, why)

    def _misplaced(self, link: int) -> Fault:
        directory = self._directory
        # The end that is where it should be is the one that sees the right device, if any does.
        end, seen = max(
            self._found[link], key=lambda each: each[1].device == self._ends[each[0] ^ 1].device
        )
        rail = None if seen.device is None else directory.plan.devices["rail"][seen.device]
        is_off_its_rail = (
            end % 2 == 0
            and self._tiers[link] == "access"
            and rail not in (None, self._ends[end].rail)
        )
        if seen.device == self._ends[end ^ 1].device:
            code, what = "wrong-port", "is in the wrong port"
        elif is_off_its_rail and self._ends[end].rail is not None:
            code, what = "wrong-rail", f"is on rail {rail} and not rail {self._ends[end].rail}"
        else:
            code, what = "wrong-device", "leads to the wrong device"
        message = f"Cable {directory.cable_id(link)} from {directory.label(end)} {what}."
        fix = f"Move its other end from {self._words(seen)} to {directory.where(end ^ 1)}."
        return self._fault(code, end ^ 1, [link], message, fix)

    def _missing(self, link: int) -> Fault:
        directory = self._directory
        message = (
            f"Cable {directory.cable_id(link)} is missing or dead: no neighbour is seen on it."
        )
        fix = f"Connect {directory.where(2 * link)} to {directory.where(2 * link + 1)}."
        return self._fault("missing", 2 * link + 1, [link], message, fix)

    def _unexpected(self) -> Iterator[Fault]:
        explained = {
            (self._ends[end].device, seen.device)
            for found in self._found.values()
            for end, seen in found
        }
        reported = set()
        for near, far in self._strays:
            pair = frozenset((near.words.lower(), self._words(far).lower()))
            is_of_a_planned_cable = far.end is not None and far.end // 2 in self._found
            is_explained = is_of_a_planned_cable or (
                not far.has_port and (far.device, near.device) in explained
            )
            if near.device is not None and not is_explained and pair not in reported:
                reported.add(pair)
                yield fault_at(
                    self._directory,
                    near.device,
                    code="unexpected",
                    area="cabling",
                    score=_SCORES["unexpected"],
                    message=f"{near.words} should be empty, and is joined to {self._words(far)}.",
                    fix="Remove the cable, or add it to the design.",
                )
