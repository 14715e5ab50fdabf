from dataclasses import replace

import pytest

from planner import DesignError, parse_design, views
from planner.configs.access_lists import EVERYWHERE, Rule
from planner.configs.reachability import reach
from planner.design.differences import differences
from planner.design.merging import Merge
from tests.designs import plan_of, shared_cluster
from tests.handing_over import addresses, rows, source_of, texts


def matrix(document, network="frontend"):
    table = rows(texts(source_of(document), "tenants")["reachability.csv"])
    return {
        (row["source"], row["target"]): (row["can_start"], row["can_reply"])
        for row in table
        if row["network"] == network
    }


def changed(index, **keys):
    document = shared_cluster()
    document["tenants"][index] |= keys
    return document


def test_inference_cannot_reach_training_on_any_network():
    for network in ("backend", "frontend"):
        found = matrix(shared_cluster(), network)
        assert found["inference", "training"] == found["training", "inference"] == ("none", "none")
        assert found["training", "training"][0] == "any"


def test_what_is_allowed_goes_one_way_and_its_replies_the_other():
    found = matrix(shared_cluster())
    assert found["inference", "storage"] == ("tcp/2049, udp/5000-5010, icmp", "none")
    assert found["storage", "inference"] == ("none", "tcp/2049, udp/5000-5010, icmp")
    assert found["outside", "inference"] == ("tcp/443", "none")
    assert found["outside", "training"] == ("none", "tcp, icmp")


def test_the_matrix_admits_that_roce_opens_both_ways():
    assert matrix(shared_cluster())["storage", "training"][0] == "udp/4791"


def test_leave_to_reach_the_outside_reaches_no_tenant():
    found = matrix(changed(0, reaches={"outside": "any", "inference": "tcp/22"}))
    assert found["training", "inference"][0] == "tcp/22"


def test_overlapping_ranges_are_read_back_as_one():
    document = changed(0, reaches={"storage": "tcp/80-90, TCP:85-100; tcp/101 tcp/65535"})
    assert matrix(document)["training", "storage"][0] == "tcp/80-101, tcp/65535"


def test_the_matrix_comes_from_the_model_and_needs_both_a_route_and_a_rule():
    vrfs = source_of(shared_cluster()).configs.vrfs["frontend"]
    training, inference = vrfs[1], vrfs[2]
    routed = replace(inference, imports=(training.name,))
    rules = (Rule("permit", EVERYWHERE, training.block), *inference.rules)
    assert reach(routed, training).services == ()
    assert reach(replace(inference, rules=rules), training).services == ()
    assert [str(each) for each in reach(replace(routed, rules=rules), training).services] == ["any"]


def test_every_port_to_a_node_or_the_outside_has_its_tenants_list_which_ends_in_a_denial():
    configs = source_of(shared_cluster()).configs
    for name in configs.routers.filter(network="frontend")["name"]:
        switch = configs.switch(name)
        for port in switch.ports:
            vrf = switch.vrf_of(port)
            assert (vrf is not None) == (port.faces in ("node", "outside"))
            assert not vrf or vrf.rules[-1] == Rule("deny", EVERYWHERE, EVERYWHERE)


def test_infiniband_lets_nothing_between_tenants():
    document = shared_cluster("qm9700")
    document["tenants"][0]["reaches"] = {"inference": "any"}
    assert matrix(document, "backend")["training", "inference"] == ("none", "none")
    assert matrix(document)["training", "inference"][0] == "any"


def test_a_rack_outranks_a_pool_and_what_is_left_is_unassigned():
    racks = dict(views.devices(plan_of(shared_cluster())).select("name", "rack").rows())
    document = changed(1, racks=racks["train-0001"].lower(), reaches={})
    document["tenants"][0]["reaches"] = {}
    del document["tenants"][2]
    owners = {
        device: row["tenant"]
        for (device, port), row in addresses(source_of(document)).items()
        if port in ("FE1", "ST1")
    }
    assert [owners[each] for each in ("train-0001", "train-0020", "store-0001")] == [
        "inference",
        "training",
        "unassigned",
    ]
    assert matrix(document)["unassigned", "training"] == ("none", "none")


def test_removing_or_renaming_a_tenant_renumbers_no_other():
    saved = parse_design(shared_cluster()).to_document()
    before = addresses(source_of(saved))
    del saved["tenants"][0]
    saved["tenants"][0]["name"] = "serving"
    after = addresses(source_of(saved))
    for key in (("serve-0001", "FE1"), ("store-0004", "ST2")):
        assert (after[key]["address"], after[key]["vlan"]) == (
            before[key]["address"],
            before[key]["vlan"],
        )


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"pools": ["serve"]}, "'serve' belongs to 'training' already"),
        ({"pools": ["trian"]}, "Did you mean 'train'"),
        ({"reaches": {"storag": "any"}}, "Did you mean 'storage'"),
        ({"reaches": {"training": "any"}}, "no other tenant 'training'"),
        ({"reaches": {"storage": "http"}}, "'http' is not like tcp/443"),
        ({"reaches": {"storage": "tcp/70000"}}, "within 1 to 65535"),
        ({"name": "Outside"}, "is built in"),
        ({"racks": "Z99"}, "rack Z99, where no node stands"),
        ({"racks": "B09-B01"}, "such as B07"),
        ({"number": 31}, "at most 30"),
    ],
)
def test_a_bad_tenant_is_refused_with_its_cause(keys, words):
    with pytest.raises(DesignError, match=words):
        addresses(source_of(changed(0, **keys)))


def test_two_peoples_changes_to_tenants_merge():
    base = parse_design(shared_cluster())
    ours, theirs = base.to_document(), base.to_document()
    ours["tenants"][1]["reaches"]["training"] = ["tcp/22"]
    ours["tenants"].append({"name": "ours"})
    theirs["tenants"][0]["name"] = "research"
    theirs["tenants"][1]["reaches"]["outside"] = ["udp/53"]
    theirs["tenants"].append({"name": "theirs"})
    merge = Merge(base, parse_design(ours), parse_design(theirs))
    merged = merge.design()
    assert merge.conflicts == []
    assert set(merged.tenants[1].reaches) == {"storage", "research", "outside"}
    assert [(each.name, each.number) for each in merged.tenants[3:]] == [("theirs", 4), ("ours", 5)]
    words = "Changed tenant 'inference': reaches outside from unset to udp/53."
    assert words in differences(base, merged)
