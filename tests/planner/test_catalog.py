from planner.catalog.catalog import Catalog, load_catalog

CATALOG = load_catalog()


def test_every_part_has_a_source_or_is_marked_as_an_estimate():
    unsupported = [
        p.id for p in CATALOG.parts.values() if not p.sources and "all" not in p.estimated
    ]
    assert unsupported == []


def test_every_secondary_source_is_described():
    parts = [*CATALOG.parts.values(), *CATALOG.gpus.values()]
    cited = {source for part in parts for source in part.sources if source.startswith("secondary:")}
    assert cited == {f"secondary:{key}" for key in CATALOG.secondary_sources}


def test_a_part_with_secondary_sources_alone_is_unconfirmed():
    assert CATALOG.platforms["amd-mi300x-8"].basis.startswith("Unconfirmed")
    assert CATALOG.platforms["dgx-h100"].basis == "From published sources"


def test_every_network_part_has_a_price_and_every_price_a_part():
    assert set(CATALOG.parts) - set(CATALOG.platforms) <= set(CATALOG.prices) <= set(CATALOG.parts)


def test_stock_lengths_ascend():
    for cable in [*CATALOG.assemblies.values(), *CATALOG.cords.values()]:
        assert list(cable.lengths_m) == sorted(set(cable.lengths_m)), cable.id


def test_a_snapshot_is_the_same_catalog():
    assert Catalog.model_validate_json(CATALOG.model_dump_json()).digest == CATALOG.digest
