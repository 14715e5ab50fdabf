"""Reading a question: which devices, what symptom, and when. It is all rules, and no model."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from planner import limits
from planner.asbuilt.counters import Window
from planner.asbuilt.directory import Directory, device_key
from planner.asbuilt.symptoms import symptoms_in
from planner.asbuilt.times import window_in, without_times
from planner.configs.tenants import tenant_names, tenant_of_devices
from planner.design.model import Design
from planner.design.values import with_ranges
from planner.errors import DesignError, refusal
from planner.wording import counted

_HOST_LIST = re.compile(r"(?:[a-z0-9_-]+|\[[\d,\s-]+\])+")
_BY_NUMBER = re.compile(r"\b([a-z][a-z-]*?)s? #?(\d{1,6})(?:\s?(?:-|to|through)\s?(\d{1,6}))?\b")
_RACKS = re.compile(r"\b(racks? )?([a-z]{1,4}\d{1,3}(?:-[a-z]{0,4}\d{1,3})?)(?![\w-])")
_SINGULARS = {"leave": "leaf", "server": "node", "host": "node", "switche": "switch"}


@dataclass
class Question:
    window: Window
    # With none, it is about the whole cluster, unless it named something that is not there.
    devices: set[int] = field(default_factory=set)
    about: list[str] = field(default_factory=list)
    symptoms: list[str] = field(default_factory=list)
    not_found: list[str] = field(default_factory=list)
    names_a_time: bool = False

    def take(self, words: str, devices: list[int]) -> None:
        if devices:
            self.devices.update(devices)
            self.about.append(f"{words} ({counted(len(devices), 'device')})")
        else:
            self.not_found.append(words)


def _host_list(word: str, keys: list[str]) -> list[int]:
    """Names are tested against its ranges, which are never spelt out."""
    pieces = re.split(r"\[([^\]]*)\]", word)
    stems = [
        re.escape(re.sub(r"(?<!\d)0+(?=\d)|(?<!\d)0+$", "", each).replace("_", "-"))
        for each in pieces[::2]
    ]
    spans = [
        [
            range(int(first), int(last or first) + 1)
            for first, last in re.findall(r"(\d+)(?:\s*-\s*(\d+))?", each)
        ]
        for each in pieces[1::2]
    ]
    pattern = re.compile(r"-?(\d+)(?!\d)".join(stems) + r"(?:-t\d+)?")
    return [
        row
        for row, key in enumerate(keys)
        if (found := pattern.fullmatch(key))
        and all(
            any(int(n) in span for span in own)
            for n, own in zip(found.groups(), spans, strict=True)
        )
    ]


def _devices(text: str, directory: Directory, question: Question) -> str:
    """Gives the text without the names that it took."""
    keys = [device_key(name) for name in directory.names]
    stems = {key.split("-")[0] for key in keys}

    def by_name(found: re.Match[str]) -> str:
        word = found[0].strip("-")
        if "[" in word:
            question.take(word, _host_list(word, keys))
        elif re.search(r"\d", word) and (
            re.search(r"[a-z][-_]\d", word) or word.rstrip("0123456789") in stems
        ):
            key = re.sub(r"(?<=[a-z]{2})(?=\d+$)", "-", device_key(word))
            is_it = re.compile(rf"(.*-)?{re.escape(key)}(-t\d+)?").fullmatch
            question.take(word, [row for row, each in enumerate(keys) if is_it(each)])
        else:
            return found[0]
        return " "

    def by_number(found: re.Match[str]) -> str:
        noun = _SINGULARS.get(found[1], found[1])
        numbers = range(int(found[2]), int(found[3] or found[2]) + 1)
        is_it = re.compile(
            rf"(?:.*-)?{re.escape(noun)}-(\d+)(?:-t\d+)?"
            if noun != "node"
            else r".*?-(\d+)(?:-t\d+)?"
        ).fullmatch
        rows = [
            (row, int(named[1]))
            for row, key in enumerate(keys)
            if (named := is_it(key)) and (noun != "node" or directory.roles[row] == "node")
        ]
        if not rows:
            return found[0]
        question.take(found[0], [row for row, number in rows if number in numbers])
        return " "

    return _BY_NUMBER.sub(by_number, _HOST_LIST.sub(by_name, text))


def _places(text: str, directory: Directory, question: Question) -> None:
    plan = directory.plan
    racks = plan.racks.select("name", "row", "hall")[plan.devices["rack"]]
    for found in _RACKS.finditer(text):
        names = [
            re.sub(r"(?<=[A-Z])0*(\d+)", lambda n: n[1].zfill(2), str(each).upper())
            for each in with_ranges(found[2])
        ]
        rows = racks["name"].is_in(names).arg_true().to_list()
        if rows or found[1]:
            question.take(f"rack {'-'.join(dict.fromkeys([names[0], names[-1]]))}", rows)
    for noun, name in re.findall(r"\b(row|hall) ([a-z]{1,2}|\d{1,3})\b", text):
        rows = (racks[noun].cast(str) == name.upper()).arg_true().to_list()
        if rows or len(name) == 1:
            question.take(f"{noun} {name.upper()}", rows)


def _groups(design: Design, directory: Directory) -> Iterator[tuple[str, str, list[int]]]:
    devices = directory.plan.devices
    with suppress(DesignError):
        tenants = tenant_of_devices(directory.plan, design)
        for number, name in tenant_names(design).items() if design.tenants else ():
            yield (
                "tenant",
                name,
                ((tenants == number) & (devices["role"] == "node")).arg_true().to_list(),
            )
    for kind, members in (("pool", design.pools), ("network", design.networks)):
        yield from ((kind, e.name, (devices[kind] == e.name).arg_true().to_list()) for e in members)


def read_question(text: str, usual: Window, design: Design, directory: Directory) -> Question:
    """Times count back from the end of `usual`. Raises DesignError."""
    if len(text) > limits.MAX_QUESTION_LENGTH:
        raise refusal("question", f"It is over {limits.MAX_QUESTION_LENGTH} characters.")
    text = " ".join(text.lower().replace("–", "-").split())
    window = window_in(text, usual.end_s)
    question = Question(window or usual, names_a_time=window is not None)
    rest = _devices(without_times(text), directory, question)
    _places(rest, directory, question)

    # "Is it the network or the GPU?" names no pool, so a bare name counts only on its own.
    is_narrowed = bool(question.about or question.not_found)
    taken: set[str] = set()
    for kind, name, rows in _groups(design, directory):
        word = rf"(?<!\w)['\"]?{re.escape(name.lower())}['\"]?(?!\w)"
        is_bare = not is_narrowed and name.lower() not in ("gpu", "network", *taken)
        if rows and re.search(word if is_bare else f"{kind} {word}|{word} {kind}", rest):
            question.take(f"{kind} {name}", rows)
            taken.add(name.lower())
    named = re.search(r"\b(tenant|pool) ([\w-]+)", rest)
    if named and not taken and not is_narrowed:
        question.not_found.append(named[0])
    question.symptoms = symptoms_in(rest)
    return question
