"""The thing that the inspector shows. It lives in the URL, so that every view has an address."""

from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import QueryDict

from studio.projects.sketch import Entry, Sketch

_PARAMETERS = {"pools": "pool", "networks": "network", "workloads": "workload"}


@dataclass(frozen=True)
class Selection:
    section: str
    index: int
    entry: Entry

    @property
    def key(self) -> str:
        return str(self.entry.get("id", 0))

    @property
    def query(self) -> str:
        return urlencode({_PARAMETERS.get(self.section, "site"): self.key})

    @property
    def path(self) -> str:
        """How the design's problems refer to it."""
        return "site" if self.section == "site" else f"{self.section}[{self.index}]"

    @property
    def title(self) -> str:
        return "Site" if self.section == "site" else self.entry.get("name") or "Unnamed"


def site(sketch: Sketch) -> Selection:
    return Selection("site", 0, sketch["site"])


def listed(sketch: Sketch, section: str) -> list[Selection]:
    return [Selection(section, index, entry) for index, entry in enumerate(sketch[section])]


def everything(sketch: Sketch) -> list[Selection]:
    return [site(sketch), *(each for section in _PARAMETERS for each in listed(sketch, section))]


def find(sketch: Sketch, query: QueryDict) -> Selection | None:
    for each in everything(sketch):
        if query.get(_PARAMETERS.get(each.section, "site")) == each.key:
            return each
    return None
