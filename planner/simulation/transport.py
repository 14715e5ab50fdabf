"""How senders and switches behave. The defaults are those of the packet simulator htsim."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from planner.catalog.parts import Balancing
from planner.design.values import AnyCase, Numeric
from planner.frozen import Frozen

# The one fitted constant: how much of its pooled uplinks the slowest sprayed flow can count on, as
# the senders' congestion control leaves stragglers. Fitted to htsim's step times in 16 scenarios.
SPRAY_EFFICIENCY = 0.88

Bytes = Annotated[int, Field(ge=1, le=10**15), Numeric]
Microseconds = Annotated[float, Field(gt=0, le=10**6), Numeric]
Share = Annotated[float, Field(gt=0, le=1), Numeric]
StepGbps = Annotated[float, Field(gt=0, le=12_800), Numeric]


class Pfc(Frozen):
    """Of the bytes in a switch that came in on one port."""

    xoff_bytes: Bytes
    xon_bytes: Bytes

    @model_validator(mode="after")
    def _resumes_below_where_it_pauses(self) -> Self:
        if self.xon_bytes > self.xoff_bytes:
            raise ValueError("xon_bytes cannot be more than xoff_bytes")
        return self


class Dcqcn(Frozen):
    ecn_threshold_bytes: Bytes = 204_800
    g: Share = 1 / 256
    initial_alpha: Share = 1
    cnp_interval_us: Microseconds = 50
    rate_timer_us: Microseconds = 55
    alpha_timer_us: Microseconds = 55
    byte_counter: Bytes = 10_000_000
    fast_recovery_steps: Annotated[int, Field(ge=0, le=1000), Numeric] = 5
    additive_increase_gbps: StepGbps = 20
    hyper_increase_gbps: StepGbps = 40


class Transport(Frozen):
    balancing: Annotated[Balancing, AnyCase] = "ecmp"
    congestion_control: Annotated[Literal["none", "dcqcn", "uec"], AnyCase] = "none"
    pfc: Pfc | None = None
    dcqcn: Dcqcn = Dcqcn()
    payload_bytes: Annotated[int, Field(ge=64, le=65_536), Numeric] = 4096
    # An acknowledgement is a header alone.
    header_bytes: Annotated[int, Field(ge=0, le=1024), Numeric] = 64

    @property
    def packet_bytes(self) -> int:
        return self.payload_bytes + self.header_bytes

    @property
    def is_by_packet(self) -> bool:
        return self.balancing in ("adaptive", "spray")
