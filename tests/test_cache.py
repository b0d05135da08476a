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


def test_the_entries_unused_for_longest_make_way():
    small = cache.Cache(1)
    for key in "abc":
        small.keep(key, key.upper(), 300_000)
    # Keeping a key twice takes no more room.
    small.keep("c", "C", 300_000)
    small.find("a")
    small.keep("d", "D", 300_000)
    assert [small.find(key) for key in "abcd"] == ["A", None, "C", "D"]
    assert (small.lacks(100_000), small.lacks(200_000)) == (False, True)
