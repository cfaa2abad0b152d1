import pytest
from sample_tables import CLEAN, FEATURES, ITEMS, REGULAR

ERRORS = [
    *("#SPILL!", "#CALC!", "#DIV/0!", "#N/A", "#NAME?", "#GETTING_DATA", "#ERROR!", "#####"),
    *("#WERT!", "#NV", "#¿NOMBRE?", "#¡VALOR!", "#ЗНАЧ!", "#Н/Д", "Err:502"),
]


@pytest.mark.parametrize("mark", ["NA", "n/a", "N.A.", "?", *ERRORS])
def test_a_mark_among_categories_is_missing(refusal, mark):
    message = refusal(CLEAN.replace("fish", mark))
    assert f"{mark!r} in row 4, column 'kind' marks a missing value" in message
    assert ("--categorical" in message) == (mark not in ERRORS)


@pytest.mark.parametrize("value", ["na", "none", "#FF0000", "#why?", "why?"])
def test_what_only_resembles_a_mark_is_a_category(read, value):
    assert f"kind={value}" in read(CLEAN.replace("fish", value)).features


@pytest.mark.parametrize("mark", ["na", "nan", "NA", "-", ".", "None", "?"])
def test_a_mark_among_numbers_is_missing_and_the_advice_leaves_its_column_out(
    refusal, follow, mark
):
    table = CLEAN.replace("1.25", mark)
    message = refusal(table)
    assert f"{mark!r} in row 3, column 'weight' marks a missing value" in message
    assert "--exclude weight" in message and "--categorical" not in message
    assert follow(table).features == FEATURES[:4]


def test_marks_are_blamed_even_where_they_outnumber_the_values(refusal):
    assert "'na' in row 3" in refusal("a,b\nx,1.5\ny,na\nz,na\n")
    assert "'na' in row 3" in refusal("a,b\nw,yes\nx,na\ny,no\nz,na\n")


@pytest.mark.parametrize("row", ["café owl,bird,yes,", "café owl,bird,yes"])
def test_an_empty_cell_is_named(refusal, row):
    assert "row 3, column 'weight' is empty" in refusal(
        CLEAN.replace("café owl,bird,yes,1.25", row)
    )


def test_one_piece_of_advice_gets_round_every_gap(refusal, follow):
    table = CLEAN.replace("1.25", "").replace("fish", "?")
    assert "2 columns have such faults" in refusal(table)
    for options in {}, {"outputs": ["kind", "flies", "weight"]}:
        data = follow(table, **options)
        assert (data.items, data.features) == (ITEMS, ("flies",))


def test_leaving_out_is_not_advised_if_nothing_would_be_left(refusal):
    assert "--exclude" not in refusal("language,order,tone\naa,SOV,?\nbb,?,absent\n")
    assert "--exclude" not in refusal(CLEAN.replace("fish", "?"), inputs="kind")


def test_a_last_row_of_gaps_is_blamed_and_not_its_columns(refusal):
    message = refusal(CLEAN + "Total,,,1267.52\n")
    assert "a total or a footnote" in message and "--exclude" not in message


def test_na_among_words_is_missing_unless_it_is_declared_a_word(refusal, follow):
    table, options = REGULAR.replace("dime", "NA"), {"inputs": "shape,colour", "words": "word"}
    assert "'NA' in row 6, column 'word' marks a missing value" in refusal(table, **options)
    assert {"#N", "NA", "A#", "bo"} < set(follow(table, **options).features)


@pytest.mark.parametrize(("name", "cause"), [("", "is empty"), ("#REF!", "marks a missing value")])
def test_an_item_needs_a_name(refusal, name, cause):
    message = refusal(CLEAN.replace("salmon", name), unknown="zero")
    assert f"row 4, column 'animal' {cause}" in message and "Name the item" in message
