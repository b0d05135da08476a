from wakagi import cache


def test_a_large_table_clears_the_caches_only_when_it_would_not_fit(monkeypatch):
    monkeypatch.setattr(cache, "tables", cache.Cache(160))
    monkeypatch.setattr(cache, "derived", cache.Cache(10))
    cache.tables.keep("first", "table", 60 << 20)
    cache.derived.keep("tree", "holds the first table's arrays", 100)
    cache.make_room(20 << 20)
    assert (cache.tables.find("first"), bool(cache.derived.find("tree"))) == ("table", True)
    cache.make_room(40 << 20)
    assert (cache.tables.find("first"), cache.derived.find("tree")) == (None, None)
