"""How to uncross two cables, in as few steps as their places allow."""

from planner.asbuilt.directory import Directory


def swap_instruction(directory: Directory, link: int, other: int) -> tuple[int, str]:
    """The end of the first link to go to, and what to do there."""

    def nearness(side: int) -> tuple[bool, bool]:
        one, another = (directory.ends[2 * each + side].device for each in (link, other))
        return one == another, directory.place(one)[0] == directory.place(another)[0]

    side = max((0, 1), key=nearness)
    ends = sorted((2 * link + side, 2 * other + side))
    one, another = sorted(
        (directory.ends[end] for end in ends), key=lambda e: (e.cage, e.first_lane)
    )
    rack, unit = directory.place(one.device)
    is_one_device, is_one_rack = nearness(side)
    if is_one_device:
        device = f"{directory.names[one.device]} (U{unit})"
        if one.cage_name == another.cage_name:
            what = f"the cables of ports {one.name} and {another.name}, in cage {one.cage_name}"
        else:
            what = f"the cables in cages {one.cage_name} and {another.cage_name}"
            what += f" (ports {one.name} and {another.name})" if one.links_in_cage > 1 else ""
        return ends[0], f"In rack {rack}, on {device}, swap {what}."
    if is_one_rack:
        places = (
            f"{directory.label(e)} (U{directory.place(directory.ends[e].device)[1]})" for e in ends
        )
        return ends[0], f"In rack {rack}, swap the cables at {' and '.join(places)}."
    return ends[0], f"Swap the cables at {' and '.join(map(directory.where, ends))}."
