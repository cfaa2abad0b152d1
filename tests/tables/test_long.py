import pytest
from sample_tables import FRAME, LONG, LONG_Y, assert_clean

import ilpaper as il

COLUMNS = ["concept", "feature", "frequency"]


def test_an_absent_pair_is_zero(read):
    data = read(LONG, long=COLUMNS)
    assert data.items == ("owl", "bat", "elk")
    assert data.features == ("flies", "hoots", "furry", "antlers")
    assert data.y.tolist() == LONG_Y
    assert il.modes(data).lam == pytest.approx([13.85, 12.31, 4.52], abs=0.005)
    assert "6 of the 12 pairs" in data.notes[0]


def test_a_melted_table_reads_like_the_wide_one(read):
    melted = FRAME.melt("animal").assign(source="")
    assert_clean(il.read_table(melted, long=["animal", "variable", "value"]))
    assert_clean(read(melted.to_csv(), long="animal,variable,value"))


def test_without_a_value_each_listed_pair_is_one(read):
    assert read(LONG, long=COLUMNS[:2]).y.tolist() == [[1, 1, 0, 0], [1, 0, 1, 0], [0, 0, 1, 1]]


def test_the_other_options_name_features(read):
    data = read(LONG, long=COLUMNS, inputs="flies", exclude="hoots", categorical="antlers")
    assert (data.x.tolist(), data.features) == ([[28], [25], [0]], ("furry", "antlers=30"))
    assert data.y.tolist() == [[0, 0], [9, 0], [22, 1]]


def test_the_value_column_stands_for_every_feature(read, refusal):
    options = {"long": COLUMNS, "categorical": "frequency"}
    assert read(LONG, **options).features[:3] == ("flies=25", "flies=28", "hoots=20")
    assert "marks a missing value" in refusal(LONG.replace("20", "?"), **options)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (LONG + "bat,flies,25\n", "Rows 4 and 8 both give 'flies' for 'bat'"),
        (LONG.replace("25", "2S"), "'2S' in row 4, column 'frequency'"),
        (LONG.replace("20", "2O"), "'2O' in row 3, column 'frequency'"),
        (LONG.replace("20", "-"), "'-' in row 3, column 'frequency'"),
        (LONG.replace("20", ""), "row 3, column 'frequency' is empty"),
        (LONG.replace("bat,furry", ",furry"), "row 5, column 'concept' is empty"),
        (LONG.replace("hoots", ""), "row 3, column 'feature' is empty"),
        (LONG.replace("hoots", "NA"), "'NA' in row 3, column 'feature' marks a missing"),
        (LONG.replace("bat,furry", "Bat,furry"), "'Bat' in row 5, column 'concept' is nearly"),
        (LONG[: LONG.index("bat")], "only one item"),
    ],
)
def test_a_fault_is_named_by_its_place_in_the_file(refusal, content, cause):
    assert cause in refusal(content, long=COLUMNS)


def test_each_refusals_advice_works(follow):
    gap = follow(LONG.replace("20", "NA"), long=COLUMNS)
    assert gap.features == ("flies", "furry", "antlers")
    assert "hoots=often" in follow(LONG.replace("20", "often"), long=COLUMNS).features
    assert "Bat" in follow(LONG.replace("bat,furry", "Bat,furry"), long=COLUMNS).items
    assert "NA" in follow(LONG.replace("elk", "NA"), long=COLUMNS).items


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"long": "concept"}, "three different columns"),
        ({"long": ["concept", "concept", "frequency"]}, "three different columns"),
        ({"long": COLUMNS, "inputs": "concept"}, "must name features"),
    ],
)
def test_a_wrong_choice_of_columns_is_explained(refusal, options, cause):
    assert cause in refusal(LONG, **options)
