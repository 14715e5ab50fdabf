"""Heat, and what it takes to remove it. All electrical input ends up as heat."""

from planner.design.model import Cooling

BTU_H_PER_KW = 3412.14
# The room supply that NVIDIA's DGX H100 design guide asks for.
ROOM_AIR_CFM_PER_KW = 157
# 25% propylene glycol warming by 10 °C, which is also the Open Compute target.
COOLANT_L_MIN_PER_KW = 1.5

# Estimates: the top of the range that vendors quote for each kind of cooling.
RACK_LIMIT_KW: dict[Cooling, float] = {"air": 41, "rear-door": 75, "liquid": 150}
