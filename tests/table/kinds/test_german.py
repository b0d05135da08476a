"""A class survey as a German spreadsheet saves it."""

import pytest

from tests.table.helpers import content, in_use, one_column, read

SURVEY = """\
Zeitstempel;Wie heißt du?;Schlaf;Schulweg;Ich frühstücke;Geburtstag;Müde
12.01.2027 08:01:02;Ada;7,5;5 Minuten;immer;3. März 2011;nein
12.01.2027 08:01:09;Ben;6;25 Minuten;selten;14. Okt. 2011;ja
12.01.2027 08:02:11;Cem;8,25;1 Minute;weiß nicht;30. Mai 2011;nein
12.01.2027 08:02:30;Dana;5,5;40 Minuten;nie;1. Dezember 2010;ja
12.01.2027 08:03:41;Emil;7;12 Minuten;manchmal;22. Juli 2011;nein
Durchschnitt;;6,85;;;;
"""


def test_a_survey_needs_no_correction():
    table = read(SURVEY.encode("cp1252"))
    assert in_use(table) == ["Schlaf", "Schulweg", "Ich frühstücke", "Geburtstag", "Müde"]
    cells = content(table)
    assert cells["Schlaf"] == [7.5, 6, 8.25, 5.5, 7]
    assert cells["Schulweg"] == [5, 25, 1, 40, 12]
    assert table.column("Ich frühstücke").cells.levels == ("nie", "selten", "manchmal", "immer")
    assert cells["Geburtstag"][:2] == ["2011-03-03", "2011-10-14"]


@pytest.mark.parametrize(
    "levels",
    [
        ("Stimme gar nicht zu", "Stimme eher nicht zu", "teils/teils", "Stimme eher zu", "Stimme voll zu"),
        ("trifft nicht zu", "trifft eher zu", "trifft zu"),
        ("weniger als 30 Minuten", "30 Minuten bis 1,5 Stunden", "1,5 bis 3 Stunden", "über 3 Stunden"),
        ("keine", "1-2", "3-5", "6 oder mehr"),
        ("8. Klasse", "9. Klasse", "10. Klasse"),
    ],
)
def test_scales_and_bands_are_ordered(levels):
    assert one_column(*sorted(levels) * 2).column("x").cells.levels == levels


@pytest.mark.parametrize(
    ("heading", "is_private"),
    [
        *((heading, True) for heading in ("Vorname", "Vor- und Nachname", "Dein Name", "E-Mail-Adresse")),
        *((heading, False) for heading in ("Lieblingsfach", "Anzahl der Namen", "Adresse bekannt")),
    ],
)
def test_a_heading_that_asks_who_someone_is_makes_its_column_private(heading, is_private):
    table = read(f"{heading},x,y\n" + "a,1,u\nb,2,v\n" * 3)
    assert (heading not in in_use(table)) == is_private
