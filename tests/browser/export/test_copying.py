"""Copying from the Export dialog."""


def test_a_refused_copy_gives_the_servers_reason(tab):
    tab.sample("iris").apply().more().click("#export")
    tab("#copy-sql").evaluate("button => button.dataset.copyOf += '-unknown'")
    tab.click("#copy-sql").shows("The formats are", "dialog")
