import pytest

from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.normalise import fold


def names(text, kind):
    return [item.name for item in analyse(text).basis if item.kind == kind]


def judgment(ruling="驳回起诉。", facts="甲某到案。", reasoning="事实清楚。", matter="甲某"):
    return (
        f"青山市中级人民法院\n判决书\n（2020）青01刑终7号\n被告人甲某，男，曾犯赌博罪。\n{matter}一案，现已审理终结。\n"
        f"经审理查明，{facts}\n本院认为，{reasoning}依照有关规定，判决如下：\n{ruling}\n"
        "审判员乙某\n附：《中华人民共和国刑法》第九十九条 犯抢夺罪的，依法处罚。"
    )


@pytest.mark.parametrize(
    "charge",
    [
        "贩卖毒品罪",
        "掩饰、隐瞒犯罪所得、犯罪所得收益罪",
        "帮助信息网络犯罪活动罪",
        "侵犯公民个人信息罪",
        "以危险方法危害公共安全罪",
        "过失以危险方法危害公共安全罪",
        "拒不执行判决、裁定罪",
        "破坏计算机信息系统罪",
        "偷越国(边)境罪",
    ],
)
def test_awkward_names(charge):
    assert names(judgment(f"罪犯曾某犯{charge}，判处拘役三个月。"), "charge") == [charge]


@pytest.mark.parametrize(
    ("ruling", "charges"),
    [
        ("甲某犯盗窃罪、诈骗罪，判处拘役；犯盗窃罪，判处罚金。", ["盗窃罪", "诈骗罪"]),
        ("甲某犯盗窃罪，判处拘役，与原犯诈骗罪所判刑罚并罚。", ["盗窃罪"]),
        ("撤销对甲某犯诈骗罪宣告的缓刑；被告人甲某犯盗窃罪，判处拘役。", ["盗窃罪"]),
        ("一、撤销原判，即甲某犯抢劫罪，判刑；犯诈骗罪，判刑。二、上诉人甲某犯抢夺罪，判刑。", ["抢夺罪"]),
        ("一、撤销原判，即：一、被告人甲某犯抢劫罪；二、被告人乙某犯窝藏罪。二、上诉人甲某无罪。", []),
        ("一、维持原判第一项，即甲某犯盗窃罪。二、撤销第二项，即甲某犯诈骗罪。", ["盗窃罪"]),
        ("被告人甲某无罪。", []),
        ("撤销原判，发回重审。", []),
    ],
)
def test_only_operative_convictions(ruling, charges):
    assert names(judgment(ruling), "charge") == charges


def test_upheld_charges():
    facts = "检察院指控甲某犯抢劫罪。原审判决：甲某犯抢夺罪，判处拘役。甲某上诉称只构成盗窃罪。"
    assert names(judgment("驳回上诉，维持原判。", facts), "charge") == ["抢夺罪"]
    assert names(judgment("驳回上诉，维持原判。", reasoning="甲某构成诈骗罪。"), "charge") == ["诈骗罪"]


def test_guiding_case_gives_the_last_outcome():
    text = (
        "基本案情\n甲某取走手机。\n裁判结果\n一审认定甲某犯抢劫罪。宣判后，二审撤销原判，改判甲某犯抢夺罪。"
    )
    assert names(text, "charge") == ["抢夺罪"]


@pytest.mark.parametrize(
    ("reasoning", "charges"),
    [
        ("甲某不构成抢劫罪，其行为已构成抢夺罪。", ["抢夺罪"]),
        ("辩护人提出甲某构成侵占罪，经查不实。甲某构成盗窃罪，且构成共同犯罪。", ["盗窃罪"]),
        ("指控甲某犯诈骗罪的事实清楚，罪名成立。", ["诈骗罪"]),
        ("指控甲某犯诈骗罪的证据不足。", []),
    ],
)
def test_reasoning_speaks_where_there_is_no_ruling(reasoning, charges):
    assert names(f"甲某取走手机。本院认为，{reasoning}", "charge") == charges


def test_bare_facts_state_no_charge():
    assert analyse("甲某曾犯盗窃罪，检察院指控其构成诈骗罪。").basis == []


@pytest.mark.parametrize(
    ("matter", "causes"),
    [
        ("原告甲某与被告乙某民间借贷纠纷", ["民间借贷纠纷"]),
        ("原告甲某与被告青山建设有限公司房屋买卖合同纠纷", ["房屋买卖合同纠纷"]),
        ("原告甲某诉被告青山厂劳动争议纠纷", ["劳动争议"]),
        ("原告甲某诉被告乙某风筝纠纷", []),
    ],
)
def test_cause_of_action(matter, causes):
    assert names(judgment(matter=matter), "cause") == causes


@pytest.mark.parametrize(
    ("citation", "statutes"),
    [
        ("《中华人民共和国刑法》第二百六十四条、刑法第264条", ["刑法第264条"]),
        ("《刑法》第一百三十三条之一第一款第（二）项", ["刑法第133条之一"]),
        ("《刑法》第六十七条第一、三款、第五十二、五十三条", ["刑法第67条", "刑法第52条", "刑法第53条"]),
        ("《民法典》第一千零七十九条及《劳动合同法》第十条", ["民法典第1079条", "劳动合同法第10条"]),
        (
            "《最高人民法院关于适用〈中华人民共和国刑事诉讼法〉的解释》第五条",
            ["关于适用刑事诉讼法的解释第5条"],
        ),
        (
            "最高人民法院《关于适用《中华人民共和国刑事诉讼法》的解释》第5条",
            ["关于适用刑事诉讼法的解释第5条"],
        ),
        ("《借款合同》第三条", []),
    ],
)
def test_statutes(citation, statutes):
    assert names(judgment(reasoning=f"根据{citation}，应予处理。"), "statute") == statutes


def test_the_deciding_courts_statutes_displace_the_lower_courts():
    text = judgment(facts="原审适用《刑法》第二百六十三条。", reasoning="应适用《刑法》第二百六十七条。")
    assert names(text, "statute") == ["刑法第267条"]


def test_cited_cases_leave_out_its_own_number_and_other_documents():
    facts = "有青检刑诉（2019）3号起诉书、〔2018〕青民初字第0012号判决、（2019）青证民字第5号公证书。"
    text = judgment(facts=facts, reasoning="本案（2020）青01刑终7号参照指导性案例第24号。")
    assert names(text, "case") == ["(2018)青民初12号", "指导案例24号"]


def test_every_official_charge_is_read_whole(public_data):
    official = fold((public_data / "lecard/data/others/criminal charges.txt").read_text(encoding="utf-8"))
    for charge in official.split():
        assert names(judgment(f"被告人甲某犯{charge}，判处拘役三个月。"), "charge") == [charge]
