"""The systems that configurations are written for, and what each cannot be told."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import yaml

from planner.catalog import parts
from planner.configs import names
from planner.configs.avd import structured_config
from planner.configs.model import Switch
from planner.configs.rendering import render
from planner.configs.sonic import config_db
from planner.configs.switches import Configs
from planner.summary.networks import NetworkSummary
from planner.wording import BALANCING_NAMES

# Cumulus Linux 5.15 has adaptive routing at these speeds alone.
_ADAPTIVE_GBPS = (200, 400)

_MERGING = (
    "Each file is a fragment, for SONiC 202505 or later. Choose the hardware SKU or breakouts that "
    "give its ports, delete their stock BUFFER_PG rows for 3-4, and merge it with `config load`."
)

Shortfalls = Callable[[NetworkSummary, Configs, str], Iterator[str]]


@dataclass(frozen=True)
class System:
    suffix: str
    # As the catalog lists it. With none, it is written for every Ethernet switch.
    listed_as: tuple[str, ...]
    spelling: names.Spelling
    write: Callable[[Switch], str]
    # Given a network's facts and its name.
    shortfalls: Shortfalls
    how_to_load: str | None = None

    def runs_on(self, part: parts.Switch) -> bool:
        return not self.listed_as or any(each in part.systems for each in self.listed_as)

    def text(self, switch: Switch) -> str:
        return self.write(names.spelt(switch, self.spelling))


def _cumulus(switch: Switch) -> str:
    speeds = {port.gbps for port in switch.peers}
    can_adapt = bool(speeds) and speeds <= set(_ADAPTIVE_GBPS)
    return render(
        "cumulus", switch=switch, adapts=can_adapt and switch.balancing in ("adaptive", "spray")
    )


def _hashes(facts: NetworkSummary, name: str, why: str) -> Iterator[str]:
    if facts.balancing != "ecmp" and facts.spine_switch:
        wanted = BALANCING_NAMES[facts.balancing].lower()
        yield f"'{name}' is simulated with {wanted} balancing, and these files hash: {why}."


def _eos_shortfalls(facts: NetworkSummary, configs: Configs, name: str) -> Iterator[str]:
    if facts.balancing in ("adaptive", "spray") and facts.spine_switch:
        yield (
            f"'{name}' is simulated packet by packet. These files turn on dynamic load balancing, "
            "which moves flowlets; ask Arista for the per-packet setting of your release."
        )
    elif facts.balancing == "collective" and facts.spine_switch:
        yield f"The cluster load balancing of '{name}' also needs port groups that suit your jobs."


def _cumulus_shortfalls(facts: NetworkSummary, configs: Configs, name: str) -> Iterator[str]:
    if facts.balancing not in ("adaptive", "spray"):
        yield from _hashes(facts, name, "Cumulus Linux has no such mode")
    elif facts.uplink_gbps not in _ADAPTIVE_GBPS:
        yield from _hashes(facts, name, "Cumulus Linux 5.15 adapts only on 200G and 400G links")


def _sonic_shortfalls(facts: NetworkSummary, configs: Configs, name: str) -> Iterator[str]:
    yield from _hashes(facts, name, "community SONiC has no setting for it")
    if configs.vrfs[name]:
        yield (
            f"The tenants of '{name}' need the files in vrfs/, after every start of BGP, and a "
            "release with static anycast gateways, which 202605 lacks."
        )


def _frr_shortfalls(facts: NetworkSummary, configs: Configs, name: str) -> Iterator[str]:
    return _hashes(facts, name, "FRR only routes")


def _by_template(name: str) -> Callable[[Switch], str]:
    return lambda switch: render(name, switch=switch)


def _avd(switch: Switch) -> str:
    return yaml.safe_dump(structured_config(switch), sort_keys=False)


def _sonic(switch: Switch) -> str:
    return json.dumps(config_db(switch), indent=2) + "\n"


SYSTEMS = {
    "eos": System("cfg", ("EOS",), names.for_eos, _by_template("eos"), _eos_shortfalls),
    "avd": System("yml", ("EOS",), names.for_eos, _avd, _eos_shortfalls),
    "cumulus": System("sh", ("Cumulus Linux",), names.for_cumulus, _cumulus, _cumulus_shortfalls),
    "sonic": System(
        "json", ("SONiC", "Enterprise SONiC"), names.for_sonic, _sonic, _sonic_shortfalls, _MERGING
    ),
    "frr": System("conf", (), names.for_linux, _by_template("frr"), _frr_shortfalls),
    "linux": System("sh", (), names.for_linux, _by_template("linux"), _frr_shortfalls),
}


def own_system(part: parts.Switch) -> str | None:
    """The first that the switch lists and that has templates."""
    keys = (key for name in part.systems for key, each in SYSTEMS.items() if name in each.listed_as)
    return next(keys, None)


def own_system_or_frr(part: parts.Switch) -> str:
    return own_system(part) or "frr"
