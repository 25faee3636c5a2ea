"""All sentences here are fictional."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legalretrieve_reranker.records import Quantities
from legalretrieve_reranker.text.quantities import differing_quantities


@pytest.mark.parametrize(
    ("language", "a", "b", "kind", "only_a", "only_b"),
    [
        ("zh", "盗窃现金５０００元。", "盗窃现金3.5万余元。", "money", "５０００元", "3.5万余元"),
        ("zh", "借款五万元,利息300元。", "借款8万,利息三百元。", "money", "五万元", "8万"),
        ("zh", "支付价款18万元。", "总价款250 000元。", "money", "18万元", "250 000元"),
        (
            "en",
            "So $12 500.50 was paid.",
            "In 1998 300 dollars were paid.",
            "money",
            "$12 500.50",
            "300 dollars",
        ),
        ("zh", "赔偿100美元。", "赔偿100元。", "money", "100美元", "100元"),
        ("zh", "借款港币5万元。", "借款人民币5万元。", "money", "港币5万元", "人民币5万元"),
        ("zh", "汇出300元（美金）。", "汇出新台币共计300元。", "money", "300元（美金）", "新台币共计300元"),
        ("zh", "欠壹佰元伍角。", "欠壹佰元。", "money", "壹佰元伍角", "壹佰元"),
        ("zh", "欠8元零5分。", "欠￥8.5。", "money", "8元零5分", "￥8.5"),
        ("en", "It paid HK$500.", "It paid $500.", "money", "HK$500", "$500"),
        ("zh", "贩卖冰毒12.5克。", "贩卖冰毒两千克。", "weight", "12.5克", "两千克"),
        ("zh", "2019年3月5日判处三年六个月。", "二〇一八年判处三年。", "duration", "三年六个月", "三年"),
        ("zh", "于十日内付清。", "于5月3日起十五日内付清。", "duration", "十日", "十五日"),
        ("zh", "盗窃三次,伤2人。", "盗窃5起,伤二人。", "count", "三次", "5起"),
        (
            "zh",
            "含量为180mg/100ml。",
            "含量为95.5毫克/100毫升。",
            "concentration",
            "180mg/100ml",
            "95.5毫克/100毫升",
        ),
        ("zh", "年利率24%。", "年利率百分之六。", "percentage", "24%", "百分之六"),
        ("en", "He took $5,000.", "He took $1.2 million.", "money", "$5,000", "$1.2 million"),
        ("en", "A fine of Rs. 500/-.", "A fine of two lakh rupees.", "money", "Rs. 500", "two lakh rupees"),
        ("en", "It paid £2m.", "It paid £2bn.", "money", "£2m", "£2bn"),
        ("en", "She sold 50 grams.", "She sold 2 kg.", "weight", "50 grams", "2 kg"),
        (
            "en",
            "A term of Two years and six months.",
            "A 5-year term.",
            "duration",
            "Two years and six months",
            "5-year",
        ),
        ("en", "He fired three shots at 2 men.", "He fired 12 shots.", "count", "three shots", "12 shots"),
        ("en", "A 12-year-old, for 2 years.", "She was 30 years old.", "age", "12-year-old", "30 years old"),
    ],
)
def test_differences_are_quoted(language, a, b, kind, only_a, only_b):
    assert differing_quantities(language, a, b) == [Quantities(kind, (only_a,), (only_b,))]


@pytest.mark.parametrize(
    ("language", "a", "b"),
    [
        ("en", "$2.5m", "$2,500,000"),
        ("en", "$5-10 million", "$7 million"),
        ("en", "5 to 10 years", "7 years"),
        ("zh", "3至5万元", "4万元"),
        ("zh", "人民币零钞", "5元"),
        ("zh", "5件×6¥200", "200元"),
        ("zh", "两三万元", "2万元"),
        ("zh", "十五六万元", "15万元"),
        ("zh", "三、四千元", "3000元"),
        ("zh", "几十万元", "30万元"),
        ("zh", "上百万元", "120万元"),
        ("zh", "壹佰元伍角", "100.5元"),
        ("zh", "叁拾圆贰角柒分", "30.27元"),
        ("zh", "港币5万元", "5万港元"),
        ("zh", "5万元港币", "HK$50,000"),
        ("zh", "人民币5万元港币3万元", "5万元和3万港元"),
        ("zh", "一点二三万元", "12300元"),
        ("en", "five dollars and ten cents", "$5.10"),
        ("zh", "35,000元", "三万五千元"),
        ("zh", "3.5万元", "三万五元"),
        ("zh", "十万零三千八百元", "103800元"),
        ("zh", "壹万贰仟元", "1万2000元"),
        ("zh", "1.2亿元", "一亿二千万元"),
        ("zh", "一年半", "十八个月"),
        ("zh", "一年零六个月", "18个月"),
        ("zh", "1.5公斤", "1500克"),
        ("zh", "2018年3月5日", "19年4月6日"),
        ("zh", "第三次依照第264条", "第五次依照第二百六十六条"),
        ("zh", "(2019)京01民终12号", "(2020)京02民终13号"),
        ("zh", "与他人一起盗窃", "盗窃三起"),
        ("zh", "盗窃500元和300元", "盗窃500元"),
        ("zh", "盗窃500元", "贩毒3克"),
        ("en", "$5,000.00", "five thousand dollars"),
        ("en", "Rs. 1,00,000", "Rs 1 lakh"),
        ("en", "two hundred and twenty-five grams", "0.225 kg"),
        ("en", "eighteen (18) months", "one year and six months"),
        ("en", "6 per cent", "6%"),
        ("en", "Section 302 applies, as 12 F.3d 45 holds.", "Section 304 applies, as 13 F.3d 46 holds."),
        ("en", "On May 3 officers read the 1998 rules.", "On June 4 officers read the 2004 rules."),
        ("en", "three shots", "five witnesses"),
    ],
)
def test_equal_values_dates_and_labels_do_not_differ(language, a, b):
    assert differing_quantities(language, a, b) == []


@pytest.mark.parametrize(
    ("language", "a", "b"),
    [
        ("zh", "被告归还借款5万元。", "被告支付利息3000元。"),
        ("zh", "赔偿医疗费3万元。", "赔偿误工费共计2万元。"),
        ("zh", "借款期限为六个月。", "被告已逾期两年。"),
        ("zh", "年利率24%。", "原告持股30%。"),
        ("en", "He paid $500 in rent.", "He paid $9,000 in damages."),
        ("en", "The loan was $40,000.", "The house sold for $90,000."),
    ],
)
def test_amounts_of_different_things_are_not_compared(language, a, b):
    assert differing_quantities(language, a, b) == []


def test_each_amount_meets_only_its_own_kind():
    found = differing_quantities("zh", "借款5万元,律师费2000元。", "8万元借款已交付,利息900元。")
    assert found == [Quantities("money", ("5万元",), ("8万元",))]


PIECES = st.sampled_from(
    [*"0159.,% -$一两十百千万亿零半余元克年日月次İ", "个月", "百分之", "one", " hundred", " days", "Rs", "K"]
)


@given(st.sampled_from(["zh", "en"]), st.lists(PIECES).map("".join), st.lists(PIECES).map("".join))
def test_quotations_are_exact_and_symmetric(language, a, b):
    found = differing_quantities(language, a, b)
    assert all(quotation in a for difference in found for quotation in difference.a)
    assert {Quantities(one.kind, one.b, one.a) for one in found} == set(differing_quantities(language, b, a))
    assert differing_quantities(language, a, a) == []
