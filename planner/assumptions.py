"""What a plan's figures rest on, in words."""

from planner.facility import cooling
from planner.floor.racks import MAX_FABRIC_CAGES_PER_RACK, RACK_PART
from planner.floor.rows import DRESSING_M
from planner.plan import Plan


def floor_assumptions(plan: Plan) -> list[str]:
    site, rack = plan.design.site, plan.catalog.racks[RACK_PART]
    return [
        f"Racks are {rack.height_u}U, {rack.width_m:g} m wide, and filled up to "
        f"{site.rack_power_kw:g} kW, {rack.load_kg:,g} kg and {MAX_FABRIC_CAGES_PER_RACK} switch "
        f"cages. Rows hold {plan.summary.racks_per_row} racks, {site.row_pitch_m:g} m apart.",
        "Peak load is the sum of rated maximums, with no diversity factor. Those ratings cover "
        "the optics. A switch's typical load is its draw with passive copper plus its modules.",
        f"All power becomes heat. Airflow is {cooling.ROOM_AIR_CFM_PER_KW} CFM for each kW to air, "
        f"and coolant {cooling.COOLANT_L_MIN_PER_KW:g} L/min for each kW to liquid. Heat that a "
        "rear door would catch counts as heat to air.",
    ]


def bill_assumptions(plan: Plan) -> list[str]:
    site = plan.design.site
    return [
        f"A cable between racks goes up to a tray at {site.tray_height_m:g} m, along and across "
        f"the rows, and down. Each end adds {DRESSING_M:g} m, slack adds {site.slack_percent:g}%, "
        "and the next stock length is ordered. Reach is checked against that length.",
        "Each group of joined cages gets the cheapest parts that fit and reach, within the "
        "network's choice of media.",
        f"Spares are {site.spares_percent:g}% of each line of modules and cables, rounded up.",
        "Prices are rough estimates in US dollars, not quotes. The bill leaves out PDUs, trays, "
        "cooling plant, licences and support.",
    ]
