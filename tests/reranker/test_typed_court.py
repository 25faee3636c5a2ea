"""The court that a user means by what she types."""

import pytest

from legalretrieve_reranker.details.courts import UnknownCourtError, is_name_of, typed_court

CHAOYANG, THIRD = "北京市朝阳区人民法院", "北京市第三中级人民法院"
NINTH = "United States Court of Appeals for the Ninth Circuit"
MANHATTAN = "United States District Court, S.D. New York"


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        (CHAOYANG, ["北京市朝阳人民法院", "北京朝阳法院", "北京市朝陽區人民法院民一庭"]),
        (THIRD, ["北京三中院", "北京市第3中级法院", "京三中院"]),
        ("江苏省南京市鼓楼区人民法院", ["南京鼓楼法院"]),
        ("云南省红河哈尼族彝族自治州中级人民法院", ["红河州中院", "云南红河中院"]),
        ("吉林省吉林市中级人民法院", ["吉林中院"]),
        ("广西壮族自治区高级人民法院", ["广西高院"]),
        ("浙江省杭州市临平区人民法院", ["临平法院"]),
        ("吉林省乾安县人民法院", ["乾安法院"]),
        ("北京知识产权法院", ["北京知产法院"]),
        ("苏州工业园区人民法院", ["苏州工业园区法院"]),
        ("最高人民法院", ["最高法", "最高院"]),
        (NINTH, ["Ninth Circuit", "9th Cir.", "the 9th circuit court of appeals"]),
        ("United States Court of Appeals for the D.C. Circuit", ["DC Circuit"]),
        ("United States Court of Appeals for the Federal Circuit", ["Federal Circuit", "Fed. Cir."]),
        (MANHATTAN, ["S.D.N.Y.", "SDNY", "Southern District of New York"]),
        ("United States District Court, D. Massachusetts", ["District of Massachusetts", "D. Mass."]),
        ("Supreme Court of the United States", ["US Supreme Court", "SCOTUS"]),
        ("New York Supreme Court, Appellate Division", ["N.Y. App. Div."]),
        ("Delaware Family Court", ["Family Court of Delaware"]),
        ("Court of Appeal for Ontario", ["Ontario Court of Appeal", "ONCA"]),
        ("Supreme Court of New South Wales", ["NSW Supreme Court"]),
        ("High Court of Justice", ["EWHC", "High Court of Justice, Chancery Division"]),
    ],
)
def test_a_short_name_is_understood(name, spellings):
    assert {typed_court(spelling) for spelling in spellings} == {typed_court(name)}
    assert typed_court(name).name == name


@pytest.mark.parametrize(
    ("typed", "choice"),
    [
        ("朝阳法院", CHAOYANG),
        ("北京中院", THIRD),
        ("南京法院", "江苏省南京市中级人民法院"),
        ("海南中院", "海南省第一中级人民法院"),
        ("北京市第九中级人民法院", THIRD),
        ("江苏省杭州市中级人民法院", "浙江省杭州市中级人民法院"),
        ("南京市玄午区人民法院", "江苏省南京市玄武区人民法院"),
        ("香港高等法院", None),
        ("Supreme Court", "Supreme Court of India"),
        ("Nineth Circuit", NINTH),
        ("Family Court", "Family Court, England and Wales"),
        ("High Court of Justice of Ghana", "High Court of Justice, England and Wales"),
        ("FCA", "Federal Court of Australia"),
        ("SC", "Supreme Court of South Carolina"),
        ("法院" * 5000, None),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_doubtful_name_is_refused_with_choices_that_are_understood(typed, choice):
    with pytest.raises(UnknownCourtError, match="cannot place the court") as raised:
        typed_court(typed)
    choices = raised.value.choices
    assert choice in choices if choice else not choices
    assert all(one in str(raised.value) and typed_court(one) for one in choices)


@pytest.mark.parametrize("typed", ["District Court", "United States District Court", "Circuit Court"])
def test_a_kind_of_court_is_no_court(typed):
    with pytest.raises(UnknownCourtError):
        typed_court(typed)


def test_a_judgments_own_spelling_is_known_for_the_same_court():
    assert is_name_of(typed_court("9th Cir."), "UNITED STATES COURT OF APPEALS, FOR THE NINTH CIRCUIT")
    assert not is_name_of(typed_court("9th Cir."), "Bankruptcy Appellate Panel of the Ninth Circuit")
    assert is_name_of(typed_court("南京鼓楼法院"), "南京市鼓楼区人民法院")
    assert not is_name_of(typed_court("南京鼓楼法院"), "江苏省徐州市鼓楼区人民法院")
