import pytest
from sample_tables import CLEAN, REGULAR, language

MEANING = ["shape", "colour"]


def test_a_row_of_totals_is_refused(refusal):
    assert "Row 4, 'Total', sums up" in refusal("a,b\nx,1\ny,2\nTotal,3\n")


@pytest.mark.parametrize("table", [REGULAR, REGULAR.replace("bome", "bola")])
def test_nearly_unique_categories_get_a_note_that_its_own_advice_removes(read, table):
    (note,) = read(table, MEANING, "word").notes
    assert "--words word" in note
    assert read(table, MEANING, "word", words="word").notes == ()


def test_ordinary_categories_get_no_note(read):
    assert read(CLEAN).notes == ()


def test_several_languages_in_one_table_are_noted(read):
    two = REGULAR + REGULAR.partition("\n")[2].replace("bo", "ka")
    (note,) = read(two, MEANING, words="word").notes
    assert "18 rows have only 9 different meanings" in note


def test_a_meaning_in_numeric_codes_is_noted(read):
    coded = language("bola bome boni dila dime dini gula gume guni", values=(1, 2, 3))
    (note,) = read(coded, MEANING, words="word").notes
    assert "add --categorical colour" in note
    data = read(coded, MEANING, words="word", categorical="colour")
    assert data.notes == () and len(data.inputs) == 6


def test_a_stray_capital_in_a_word_is_noted(read):
    (note,) = read(REGULAR.replace("dime", "Dime"), MEANING, words="word").notes
    assert "'Dime' in row 6" in note
