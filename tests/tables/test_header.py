import pytest
from sample_tables import CLEAN, FRAME, GERMAN, LONG, REGULAR, assert_clean

SAVED = {
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n \n") + ",,,\n",
    "empty columns": "".join(f",{line},\n" for line in CLEAN.splitlines()),
    "title": "Animals, by weight\n\n" + CLEAN,
    "padded title": "Animals;;;\nSource;me;;\n" + GERMAN,
    "row numbers": FRAME.to_csv(),
}
HEADLESS = "lemming\tsmall\tland\nwhale\tlarge\tsea\nshrimp\tsmall\tsea\nmoose\tlarge\tland\n"


@pytest.mark.parametrize("form", SAVED)
def test_the_table_is_found_wherever_it_lies(read, form):
    assert_clean(read(SAVED[form]))


def test_whatever_is_skipped_is_noted(read):
    assert "Skipped row 1" in read(SAVED["title"]).notes[0]
    assert read(SAVED["row numbers"]).encodings[0]["role"] == "unused"


@pytest.mark.parametrize("header", ["a,0,1", ",0,1", "a,1990,1991"])
def test_counting_numbers_can_name_columns(read, header):
    assert read(header + "\nx,0,1\ny,3,1\n").y.tolist() == [[0, 1], [3, 1]]


@pytest.mark.parametrize(
    "content",
    [
        "x,1,0\ny,0,1\nz,1,1\n",
        "x,yes,no\ny,no,no\nz,yes,yes\n",
        "b,+,-\nm,+,+\np,-,-\n",
        HEADLESS,
        REGULAR.partition("\n")[2],
        LONG.partition("\n")[2],
    ],
)
def test_a_first_item_is_not_taken_for_a_header(refusal, content):
    assert "Row 1 should name the columns" in refusal(content)


def test_adding_the_header_keeps_every_item(read):
    assert len(read("animal\tsize\thome\n" + HEADLESS).items) == 4


def test_one_column_named_after_its_own_value_is_only_noted(read):
    data = read("sound,voiced,place\nb,voiced,lips\nt,voiceless,teeth\n")
    assert data.items == ("b", "t") and "'voiced' is also a value" in data.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (CLEAN.replace("1.25", "1,25"), "Row 3, column 5 holds '25'"),
        (CLEAN.replace("kind", ""), "lack one: column 2."),
        (CLEAN.replace("kind,flies,weight", "kind,,"), "column 3, column 4."),
        (CLEAN.replace("kind", "flies"), "column 2 ('flies'), column 3 ('flies')"),
        (CLEAN + CLEAN, "Row 6 repeats the header"),
    ],
)
def test_a_header_that_does_not_fit_is_refused(refusal, content, cause):
    assert cause in refusal(content)
