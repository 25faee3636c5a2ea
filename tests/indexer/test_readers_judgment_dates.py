"""The date that an Akoma Ntoso file gives need not be the decision's."""

import pytest

from legalretrieve import read_cases

JUDGMENT = (
    '<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0"><judgment><meta><identification>'
    '<FRBRWork><FRBRdate date="2031-02-24" name="{}"/></FRBRWork></identification></meta>'
    "<judgmentBody><p>The tenant paid no rent. The appeal is dismissed.</p></judgmentBody></judgment>"
    "</akomaNtoso>"
)


@pytest.mark.parametrize(("name", "date"), [("judgment", "2031-02-24"), ("hearing", None), ("dummy", None)])
def test_only_a_decisions_date_is_taken(tmp_path, name, date):
    (tmp_path / "kite.xml").write_text(JUDGMENT.format(name))
    [case] = read_cases(tmp_path)
    assert case.metadata.get("date") == date
