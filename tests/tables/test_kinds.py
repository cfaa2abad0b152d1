import pytest
from sample_tables import CLEAN, FEATURES, assert_clean

CONTOUR = "segment\tvoice\tnasal\nb\t+\t-\nm\t+\t+\nmb\t+\t+,-\nh\t-\t0\np\t-\t-\n"


def test_other_answers_are_yes_and_no(read):
    assert_clean(read(CLEAN.replace("yes", "TRUE").replace("no", "False")))


def test_names_and_categories_are_not_retyped(read):
    data = read("word,code,voice\nNA,01,+\nnull,1,-\n007,NA,0\n", categorical="code")
    assert data.items == ("NA", "null", "007")
    assert data.features == ("code=01", "code=1", "code=NA", "voice")
    assert data.y[:, -1].tolist() == [1, -1, 0]
    assert "'NA' in row 4, column 'code' looks like a missing value" in data.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Title\n\n" + CLEAN.replace("1.25", "1.2S"), "'1.2S' in row 5, column 'weight'"),
        (CLEAN.replace("1.25", "inf"), "'inf' in row 3"),
        (CLEAN.replace("1.25", "1e999"), "'1e999' in row 3"),
        (CLEAN.replace("1.25", "1_25"), "'1_25' in row 3"),
        (CLEAN.replace("fish", "7"), "'7' in row 4, column 'kind' is a number in"),
        (CLEAN.replace("fish", "Bird"), "'Bird' in row 4, column 'kind' is nearly 'bird'"),
        (CLEAN.replace("fish,no", "fish,noo"), "'noo' in row 4, column 'flies'"),
        (CLEAN.replace("salmon", "\x9b1msalmon"), "row 4, column 'animal' has a control"),
        ("a,b\n1,1\n2,0\n3x,1\n", "'3x' in row 4, column 'a'"),
        (CONTOUR, "'+,-' in row 4, column 'nasal' is not a sign"),
        (CONTOUR.replace("+,-", "1"), "'1' in row 4, column 'nasal' is not a sign"),
    ],
)
def test_the_cell_that_is_out_of_place_is_blamed(refusal, content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize(
    "amount",
    ["{}%", "{} kg", "2{}:02:00", "{} days 01:02:00", "{} days, 1:02:00", "2024-01-0{}T10:00:00Z"],
)
def test_amounts_and_times_do_not_become_categories(refusal, amount):
    first, second = amount.format(5), amount.format(7)
    assert f"'{first}' in row 2, column 'b'" in refusal(f"a;b\nx;{first}\ny;{second}\n")


def test_a_typo_among_measurements_is_not_advised_to_be_a_category(refusal, follow):
    typo = CLEAN.replace("1.25", "1.2S")
    assert "categorical" not in refusal(typo)
    assert follow(typo).features == FEATURES[:4]


def test_the_advice_for_a_contour_leaves_it_out_or_keeps_it_as_a_category(follow):
    assert follow(CONTOUR, choice=0).y.tolist() == [[1], [1], [1], [-1], [-1]]
    kept = follow(CONTOUR, choice=1)
    assert kept.features == ("voice", "nasal=+", "nasal=+,-", "nasal=-", "nasal=0")


@pytest.mark.parametrize(
    ("old", "new", "feature"), [("fish", "Bird", "kind=Bird"), ("fish,no", "fish,noo", "flies=noo")]
)
def test_the_advice_keeps_a_value_that_was_meant(follow, old, new, feature):
    data = follow(CLEAN.replace(old, new), choice=-1)
    assert data.y[:, data.features.index(feature)].tolist() == [0, 0, 1, 0]
