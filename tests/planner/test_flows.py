"""The engines, against a packet simulator and against arithmetic."""

import json
from collections import Counter
from pathlib import Path
from statistics import mean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner import DesignError
from planner.simulation import engines, maxmin
from planner.simulation.balancing import spread_evenly
from planner.simulation.cases import read_cases, run_case
from planner.simulation.maxmin import NO_HOP, finish_times
from tests.planner.test_simulation import slow_max_min

SCENARIOS = json.loads(Path(__file__).with_name("htsim.json").read_text())["scenarios"]
ALLOWED_ERROR = {"none": 0.05, "uec": 0.10, "dcqcn": 0.12}
FABRIC = {"leaves": 4, "hosts_per_leaf": 4, "spines": 4, "link_gbps": 400}
PFC = {"xoff_bytes": 409_600, "xon_bytes": 327_680}
MIB = 2**20


def run(flows, **settings):
    [case] = read_cases(FABRIC | {"flows": flows} | settings)
    return run_case(case)


def answers(scenario):
    flows = [[*pair, scenario["bytes"]] for pair in scenario["case"]["flows"]]
    settings = scenario["case"] | {"flows": flows}
    return [run(**settings, paths=each.get("paths")) for each in scenario["runs"]]


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda each: each["id"])
def test_times_agree_with_htsim(scenario):
    ours, theirs = answers(scenario), scenario["runs"]
    allowed = ALLOWED_ERROR[scenario["case"]["congestion_control"]]
    steps_us = mean(each.step_us for each in ours), mean(each["step_us"] for each in theirs)
    assert steps_us[0] == pytest.approx(steps_us[1], rel=allowed)
    flows_us = mean(mean(each.flow_us) for each in ours), mean(each["mean_us"] for each in theirs)
    assert flows_us[0] == pytest.approx(flows_us[1], rel=allowed)


def test_bystanders_are_blocked_behind_an_incast_and_pauses_are_as_many_as_htsims():
    scenario = next(each for each in SCENARIOS if "victims" in each["id"])
    paused = answers(scenario)
    pauses = sum(each["pauses"] for each in scenario["runs"])
    assert sum(each.counters.pauses for each in paused) == pytest.approx(pauses, rel=0.1)

    targets = [target for _, target in scenario["case"]["flows"]]
    is_bystander = np.array(targets) != Counter(targets).most_common(1)[0][0]
    unpaused = answers(scenario | {"case": scenario["case"] | {"pfc": None}})
    with_pfc_us, without_us = (
        np.array([each.flow_us for each in runs])[:, is_bystander].mean()
        for runs in (paused, unpaused)
    )
    assert with_pfc_us > 1.4 * without_us


@pytest.mark.parametrize("latency_us", [0, 0.1, 1, 2.6, 20])
@pytest.mark.parametrize("size", [100, 4096, MIB])
def test_both_engines_give_a_lone_flow_its_time_on_the_wire(latency_us, size):
    packets = -(-size // 4096)
    wire_bytes = size + 64 * packets + 3 * min(size + 64, 4160) + 4 * 64
    expected_us = wire_bytes / 50_000 + 8 * latency_us
    for pfc, engine in ((None, "max-min"), (PFC, "fluid")):
        answer = run([[0, 15, size]], link_latency_us=latency_us, pfc=pfc)
        assert (answer.engine, answer.step_us) == (engine, pytest.approx(expected_us, abs=0.01))


def test_three_flows_into_one_port_fill_1_2_mb_in_12_microseconds():
    """Each sends for 12 µs at 400G, with no headers, and no pause comes to its aid."""
    never = {"xoff_bytes": 10**9, "xon_bytes": 10**9}
    answer = run([[host, 0, 600_000] for host in (1, 2, 3)], header_bytes=0, pfc=never)
    assert (answer.counters.deepest_queue_bytes, answer.counters.pauses) == (1_200_000, 0)


def test_ecn_marks_only_under_dcqcn():
    incast = [[host, 0, 4 * MIB] for host in (1, 2, 3)]
    assert run(incast, pfc=PFC).counters.marked_bytes == 0
    assert run(incast, pfc=PFC, congestion_control="dcqcn").counters.marked_bytes > MIB


def test_a_long_run_is_shortened_openly_and_one_too_large_leaves_its_queues_out(monkeypatch):
    flows = [[host, (host + 5) % 16, 256 * MIB] for host in range(16)]
    whole = run(flows, pfc=PFC)
    monkeypatch.setattr(engines, "MAX_FLUID_WORK", 600_000)
    shortened = run(flows, pfc=PFC)
    assert (whole.notes, shortened.engine) == ([], "fluid")
    assert "scaled up" in shortened.notes[0]
    assert shortened.step_us == pytest.approx(whole.step_us, rel=0.03)

    assert run([*flows, [0, 9, 1000]], pfc=PFC).engine == "max-min"

    monkeypatch.setattr(engines, "MAX_FLUID_WORK", 6000)
    assert run(flows, pfc=PFC).notes == [
        "The run is too large to follow its queues, so PFC and DCQCN are left out."
    ]


def slow_finish_times(paths, capacities, sizes):
    """Solve again, exactly, each time that a flow ends."""
    left, finish, now = dict(enumerate(sizes)), {}, 0
    while left:
        rates = dict(
            zip(left, slow_max_min([paths[each] for each in left], capacities), strict=True)
        )
        step, first = min((left[flow] / rate, flow) for flow, rate in rates.items())
        finish[first] = now = now + step
        left = {flow: left[flow] - rate * step for flow, rate in rates.items() if flow != first}
    return [finish[flow] for flow in range(len(paths))]


@given(
    st.lists(
        st.tuples(
            st.lists(st.integers(0, 5), min_size=1, max_size=3, unique=True), st.integers(1, 50)
        ),
        min_size=1,
        max_size=10,
    ),
    st.lists(st.integers(1, 9), min_size=6, max_size=6),
    st.booleans(),
)
def test_finish_times_agree_with_solving_again_at_every_end(flows, capacities, are_equal):
    paths, sizes = [path for path, _ in flows], [7 if are_equal else size for _, size in flows]
    padded = np.array([path + [NO_HOP] * (3 - len(path)) for path in paths])
    times, _ = finish_times(padded, np.array(capacities, float), np.array(sizes, float))
    assert times.tolist() == pytest.approx(slow_finish_times(paths, capacities, sizes), rel=0.01)


def test_batches_widen_to_a_stated_limit_and_the_step_time_stays_within_it(monkeypatch):
    random = np.random.default_rng(5)
    pairs = [(source, target) for source in range(16) for target in range(16) if source != target]
    flows = [[*pair, int(random.integers(MIB, 64 * MIB))] for pair in pairs]
    fine = run(flows)
    monkeypatch.setattr(maxmin, "_FLOWS_BEFORE_WIDENING", 1)
    coarse = run(flows)
    assert fine.notes == []
    assert coarse.notes == ["Flows that end within 8% of each other were taken out together."]
    assert coarse.step_us == pytest.approx(fine.step_us, rel=0.08)


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1, max_size=60),
    st.integers(1, 6),
)
def test_collective_placement_uses_every_lane_evenly_at_both_ends(pairs, lanes):
    near, far = np.array(pairs).T
    lane = spread_evenly(near, far, lanes)
    for switches in (near, far):
        for switch in set(switches):
            flows = np.bincount(lane[switches == switch], minlength=lanes)
            assert flows.max() - flows.min() <= 1


def test_knowing_more_of_the_path_avoids_more_collisions():
    targets = np.roll(order := np.random.default_rng(3).permutation(256), 1)
    flows = [
        [int(source), int(target), 64 * MIB] for source, target in zip(order, targets, strict=True)
    ]
    fabric = {"leaves": 16, "hosts_per_leaf": 16, "spines": 16}
    mean_us = {
        balancing: mean(run(flows, **fabric, balancing=balancing).flow_us)
        for balancing in ("ecmp", "flowlet", "collective", "adaptive")
    }
    assert mean_us["ecmp"] > mean_us["flowlet"] > 1.3 * mean_us["collective"]
    assert mean_us["collective"] == pytest.approx(mean_us["adaptive"])


def test_a_seed_gives_the_same_paths_and_another_gives_others():
    flows = [[host, (host + 5) % 16, MIB] for host in range(16)]
    assert run(flows, seed=1, pfc=PFC) == run(flows, seed=1, pfc=PFC) != run(flows, seed=2, pfc=PFC)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"flows": [[0, 16, 1]]}, "[1].flows[0]: Must join two different hosts, from 0 to 15."),
        ({"flows": [[0, 1, 0]]}, "[1].flows[0][2]: Must be at least 1"),
        ({"flows": [[0, 1]]}, "[1].flows[0][2]: A value is required."),
        ({"paths": [-1]}, "[1].paths[0]: Must be a spine, from 0 to 3."),
        ({"paths": [0, 0]}, "[1].paths: Has 2 entries for 1 flow"),
        ({"paths": [0], "balancing": "spray"}, "[1].paths: With spray balancing"),
        ({"spine_gbps": {"4": 100}}, "[1].spine_gbps: The spines are numbered from 0 to 3."),
        ({"pfc": {"xoff_bytes": 1, "xon_bytes": 2}}, "[1].pfc: xon_bytes cannot be more"),
        ({"dcqcn": {"gg": 1}}, "[1].dcqcn.gg: Unknown key. Did you mean 'g'?"),
        ({"leaves": 60_000, "spines": 60_000}, "[1].leaves: The fabric has 3,600,240,000 links"),
    ],
)
def test_a_bad_case_is_named_before_any_is_run(settings, message):
    good = FABRIC | {"flows": [[0, 15, 1]]}
    with pytest.raises(DesignError) as refused:
        read_cases([good, good | settings])
    assert str(refused.value).startswith(message)
