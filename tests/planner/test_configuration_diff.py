from dataclasses import replace

from planner import build_plan, parse_design
from planner.handover.output import Source
from planner.pipeline import as_baseline
from tests.designs import backend_design, plan_of, shared_cluster
from tests.handing_over import addresses, output, rows, source_of, texts


def changes(old, new):
    earlier = replace(source_of(old), edition="version 3")
    return replace(source_of(new), since=earlier, edition="version 5")


def test_a_diff_has_only_the_switches_and_lines_that_change():
    old = plan_of(backend_design(20, switch="sn5600"))
    new = build_plan(parse_design(backend_design(21, switch="sn5600")), baseline=as_baseline(old))
    source = Source.of(new, since=old)
    diffs = texts(source, "diff")
    leaves = [f"backend-leaf-{number:03d}.diff" for number in range(1, 9)]
    assert sorted(diffs) == ["addresses.csv", *leaves, "hosts/gpu-0021.sh.diff"]
    assert [row["change"] for row in rows(diffs["addresses.csv"])] == ["add"] * 16
    lines = diffs["backend-leaf-001.diff"].splitlines()[2:]
    assert [line for line in lines if line.startswith("-")] == []
    assert any(line.startswith("+") and "to gpu-0021" in line for line in lines)
    assert output(source, "diff").notes[1:] == [
        "Switches: 8 change, 0 are new, 0 go, and 4 stay as they are.",
        "Host files: 0 change, 1 are new, 0 go, and 21 stay as they are.",
        "Addresses: 0 change, 16 are new, 0 go.",
    ]
    assert texts(Source.of(old, since=old), "diff") == {}


def test_a_diff_and_a_reissue_name_what_they_compare():
    source = changes(*(backend_design(count, switch="sn5600") for count in (20, 21)))
    for key in ("diff", "reissue"):
        assert (
            output(source, key).notes[0] == "These are the changes since Test cluster, version 3."
        )
    assert texts(source, "diff")["backend-leaf-001.diff"].splitlines()[:2] == [
        "--- old/backend-leaf-001\tTest cluster, version 3",
        "+++ new/backend-leaf-001\tTest cluster, version 5",
    ]
    sheet = next(text for path, text in texts(source, "reissue").items() if ".html" in path)
    assert "Test cluster, version 5. Since Test cluster, version 3." in sheet


def test_an_access_list_that_only_a_linux_script_has_is_in_the_diff():
    old, new = (shared_cluster(frontend="qfx5240-64od") for _ in range(2))
    new["tenants"][1]["from_outside"] = "tcp/8443"
    diffs = texts(changes(old, new), "diff")
    assert {path.partition("/")[0] for path in diffs if "frontend" in path} == {"linux"}
    added = [
        line for line in diffs["linux/frontend-border-001.sh.diff"].splitlines() if "+ " in line
    ]
    assert any(line.endswith("tcp dport 8443 accept") for line in added)


def test_routes_that_only_sonics_vrf_files_have_are_in_the_diff():
    old, new = (shared_cluster(frontend="ds5000") for _ in range(2))
    new["tenants"][0]["reaches"]["inference"] = "icmp"
    assert "import vrf" in texts(changes(old, new), "diff")["vrfs/frontend-leaf-001.vtysh.diff"]


def test_a_node_that_changes_tenant_shows_in_its_script_its_partition_and_the_addresses():
    old, new = shared_cluster("qm9700"), shared_cluster("qm9700")
    new["tenants"][0]["pools"], new["tenants"][1]["pools"] = ["train", "serve"], []
    source = changes(old, new)
    diffs = texts(source, "diff")
    before, after = (
        addresses(each)["serve-0001", "FE1"]["address"] for each in (source.since, source)
    )
    assert f'+address "$FE1" FE1 {after} ' in diffs["hosts/serve-0001.sh.diff"]
    assert "0x0102" in diffs["infiniband/backend/partitions.conf.diff"]
    assert "+training,0x0101,serve-0001," in diffs["infiniband/backend/members.csv.diff"]
    [row] = (
        r for r in rows(diffs["addresses.csv"]) if (r["device"], r["port"]) == ("serve-0001", "FE1")
    )
    assert (row["change"], row["old_address"], row["address"]) == ("change", before, after)
    assert output(source, "diff").notes[-1] == (
        "From tenant 'inference' to 'training': 4 nodes, "
        "serve-0001, serve-0002, serve-0003 and 1 more."
    )
