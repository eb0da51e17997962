"""Files that invite a wrong reading, and plain ones that invite a needless question."""


from tests.reading.samples import EXPECTED, read, scored


def test_an_option_column_may_be_empty_throughout():
    text = "name,question,option,p,y\nZoë,Rain,,0.8,1\nBo,Rain,,0.55,1\nZoë,Café open,,0.35,0"
    assert scored(read(text)) == EXPECTED
