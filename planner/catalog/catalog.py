"""The whole catalog, and the one that ships with the package."""

import hashlib
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import yaml

from planner.catalog.parts import (
    Assembly,
    CageType,
    Cord,
    Gpu,
    Module,
    Part,
    Platform,
    Price,
    Rack,
    Switch,
)
from planner.frozen import Frozen


class Catalog(Frozen):
    """Parts by id. `secondary_sources` describes each `secondary:` entry in a part's sources."""

    cages: dict[str, CageType]
    gpus: dict[str, Gpu]
    platforms: dict[str, Platform]
    switches: dict[str, Switch]
    modules: dict[str, Module]
    assemblies: dict[str, Assembly]
    cords: dict[str, Cord]
    racks: dict[str, Rack]
    prices: dict[str, Price]
    secondary_sources: dict[str, str]

    @cached_property
    def parts(self) -> dict[str, Part]:
        """Everything that can appear in a bill."""
        return {
            **self.platforms,
            **self.switches,
            **self.modules,
            **self.assemblies,
            **self.cords,
            **self.racks,
        }

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()

    def replacing(self, **kinds: Any) -> "Catalog":
        # `model_copy` would carry over the cached digest and parts.
        return Catalog(**{kind: getattr(self, kind) for kind in Catalog.model_fields} | kinds)

    def describe_source(self, source: str) -> str:
        if description := self.secondary_sources.get(source.removeprefix("secondary:")):
            return f"Secondary: {description}"
        return source


def _read(name: str) -> Any:
    path = files("planner.catalog") / "data" / f"{name}.yaml"
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)


@cache
def load_catalog() -> Catalog:
    """The catalog that ships with Railwright."""
    kinds = ("cages", "gpus", "platforms", "switches", "modules", "assemblies", "cords", "racks")
    parts = {kind: {entry["id"]: entry for entry in _read(kind)} for kind in kinds}
    prices = {part: entry["price"] for entry in _read("prices") for part in entry["parts"]}
    return Catalog.model_validate(
        {**parts, "prices": prices, "secondary_sources": _read("secondary_sources")}
    )
