"""How each system spells a port, and text that is safe in a configuration."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace

from planner.catalog import parts
from planner.configs.model import Port, Switch

Spelling = Callable[[Port, Switch], str]

_LONGEST_LINUX_NAME = 15
_LONGEST_TEXT = 100
_LANES_OF_A_CAGE = {"RJ45": 1, "SFP28": 1, "QSFP28": 4, "QSFP56": 4, "QSFP112": 4}


def plain(text: str) -> str:
    """It means nothing to a shell, a command line or a comment's parser.

    >>> plain('Réseau "A"; $(reboot) | x')
    'Reseau A reboot x'
    """
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    return " ".join(re.findall(r"[A-Za-z0-9_.,:/+-]+", letters))[:_LONGEST_TEXT].strip()


def linux_name(name: str) -> str:
    """
    >>> linux_name("Ethernet33/1"), linux_name("et-0/0/3:1"), linux_name("swp1s0")
    ('Ethernet33_1', 'et-0_0_3_1', 'swp1s0')
    """
    return re.sub("[/:]", "_", name)[-_LONGEST_LINUX_NAME:]


def host_interface(port: str) -> str:
    return linux_name(port).lower()


def _sub_port(port: Port) -> int:
    return port.first_lane // port.lanes


def for_linux(port: Port, switch: Switch) -> str:
    return linux_name(port.name)


def for_eos(port: Port, switch: Switch) -> str:
    """The plan has the names of the first system that its switch lists."""
    if switch.part.systems[0] == "EOS":
        return port.name
    is_one_lane = port.lanes * port.links_in_cage == 1
    return f"Ethernet{port.cage}" + ("" if is_one_lane else f"/{port.first_lane + 1}")


def for_cumulus(port: Port, switch: Switch) -> str:
    return f"swp{port.cage}" + (f"s{_sub_port(port)}" if port.links_in_cage > 1 else "")


def sonic_lane(port: Port, part: parts.Switch) -> int:
    """Counted over the whole faceplate, from 0."""
    in_first_bank = min(port.cage - 1, part.ports.cages)
    own_lanes = port.lanes * port.links_in_cage
    is_in_first_bank = port.cage <= part.ports.cages
    first_lanes = own_lanes if is_in_first_bank else _LANES_OF_A_CAGE.get(part.ports.cage, 8)
    earlier = in_first_bank * first_lanes + (port.cage - 1 - in_first_bank) * own_lanes
    return earlier + port.first_lane


def for_sonic(port: Port, switch: Switch) -> str:
    return f"Ethernet{sonic_lane(port, switch.part)}"


def sonic_alias(port: Port) -> str:
    """On NVIDIA's switches. It is what their LLDP sends."""
    return f"etp{port.cage}" + (chr(ord("a") + _sub_port(port)) if port.links_in_cage > 1 else "")


def spelt(switch: Switch, spelling: Spelling) -> Switch:
    ports = (port._replace(name=spelling(port, switch)) for port in switch.ports)
    return replace(switch, ports=tuple(ports))
