"""Outcomes, awards, sentences and measures, read from fictional judgments."""

import json

import pytest

from legalretrieve import Case
from legalretrieve_reranker.details import Details, describe
from legalretrieve_reranker.text.analysis import analyse

BELOW = "云岭市青禾区人民法院（2021）云0199民初1号民事判决"
SECOND = "云岭市中级人民法院（2021）云01民终2号民事判决"
COSTS = "\n如果未按本判决指定的期间履行，应当加倍支付债务利息。\n案件受理费50元，由被告负担。"
ORDER_BELOW = "一、乙某偿还甲某借款50000元；二、乙某支付甲某律师费3000元；三、驳回甲某的其他诉讼请求。"


def read(text):
    details = describe(Case("x", text), analyse(text))
    assert Details.from_dict(json.loads(json.dumps(details.to_dict()))) == details
    return details


def quoted(text, spans):
    return [text[start:end] for start, end in spans]


def trial(ruling, reasons="被告应当还款。"):
    return (
        "云岭市青禾区人民法院\n民事判决书\n（2021）云0199民初1号\n原告：甲某，男。\n被告：乙某，男。\n"
        "原告甲某与被告乙某民间借贷纠纷一案，由审判员丙某于2021年3月1日开庭审理，现已审理终结。\n经审理查明，双方有往来。\n"
        f"本院认为，{reasons}依照《中华人民共和国民法典》第六百七十五条之规定，判决如下：\n{ruling}{COSTS}"
    )


def appeal(ruling, below=ORDER_BELOW, number="（2021）云01民终2号", later=""):
    return (
        f"云岭市中级人民法院\n民事判决书\n{number}\n上诉人（原审被告）：乙某，男。\n被上诉人（原审原告）：甲某，男。\n"
        f"上诉人乙某因与被上诉人甲某民间借贷纠纷一案，不服{BELOW}，向本院提起上诉。本案现已审理终结。\n"
        f"一审法院认为，借款属实。遂判决：{below}案件受理费50元，由乙某负担。\n乙某上诉请求：一、撤销原判；二、改判。\n{later}"
        f"本院认为，事实已经查清。依照《中华人民共和国民事诉讼法》第一百七十条之规定，判决如下：\n{ruling}\n本判决为终审判决。"
    )


def prosecution(ruling, facts="被告人甲某窃取他人手机。", reasons="被告人甲某的行为已构成犯罪。"):
    return (
        "云岭市青禾区人民法院\n刑事判决书\n（2021）云0199刑初1号\n被告人甲某，男。本案现已审理终结。\n"
        f"经审理查明，{facts}\n本院认为，{reasons}依照《中华人民共和国刑法》第六十七条之规定，判决如下：\n{ruling}\n如不服本判决，可以上诉。"
    )


@pytest.mark.parametrize(
    ("ruling", "outcome", "award"),
    [
        ("被告乙某偿还原告甲某借款五万元及利息（以50000元为基数，按年利率6%计算）。", "granted", 50_000),
        (
            "一、被告偿还原告本金1万元、利息200.5元，合计10200.5元；二、驳回原告的其他诉讼请求。",
            "partly",
            10_200.5,
        ),
        (
            "一、被告赔偿原告医疗费700元；二、被告赔偿原告误工费300元。\n以上共计1000元，十日内付清。",
            "granted",
            1000,
        ),
        ("被告赔偿原告损失9000元，扣除已支付的4000元，还应支付5000元。", "granted", 5000),
        ("被告在保险限额内赔偿原告损失1000元，其中医疗费600元、交通费400元。", "granted", 1000),
        ("一、被告偿还原告借款800元；二、被告丁某对上述借款800元承担连带清偿责任。", "granted", 800),
        (
            "被告偿还原告本金800元及利息（计至2020年5月18日的利息为20元，此后以800元为基数计算）。",
            "granted",
            820,
        ),
        ("被告赔偿原告医疗费1000元、误工费600元、交通费400元。", "granted", 2000),
        ("原告退还被告茶叶六盒，被告退还原告甲某1380元。", "granted", 1380),
        ("一、乙某支付甲某货款900元；二、甲某返还乙某押金100元。", "granted", 900),
        ("一、被告支付原告租金900元；二、驳回被告的反诉请求。", "granted", 900),
        ("一、准予原告与被告离婚；二、被告每月支付抚养费500元。", "granted", None),
        ("被告归还原告铲车一辆并支付租金200元，如无法归还则赔偿9000元。", "granted", 200),
        ("由丁某在保险限额内赔偿原告1100元，由被告赔偿原告1000元。", "granted", 2100),
        ("一、被告返还原告900元；二、原告偿还被告300元。上述两项相抵后，被告支付原告600元。", "granted", 600),
        ("被告在抽逃出资100万元范围内对丁某不能清偿的部分向原告承担补充赔偿责任。", "granted", None),
        ("宣告票面金额为5000元的汇票无效。", "granted", None),
        ("被告赔偿原告9000元（已支付的4000元应予扣除）。", "granted", None),
        ("两被告每人给付原告医疗费2000元。", "granted", None),
        ("被告支付原告货款100美元、运费200元。", "granted", None),
        ("被告支付原告截至2020年5月18日租金600元。", "granted", 600),
        ("被告向原告分配利润900元。", "granted", 900),
        ("被告支付原告货款100元的三倍赔偿金计300元。", "granted", 300),
        ("被告给付原告存款800元的一半即400元。", "granted", 400),
        ("被告偿还原告900元及利息，其中400元从2020年1月2日起，500元从2020年3月4日起计算。", "granted", 900),
        ("被告赔偿原告900元，其中，丁某共同赔偿400元；戊某共同赔偿500元。", "granted", 900),
        ("一、被告赔偿原告共计500元；二、被告丁某赔偿原告共计500元。", "granted", 1000),
        ("被告赔偿原告共计900元（扣除已经支付的100元，尚应支付800元）。", "granted", 800),
        ("原告的损失900元，由丁某赔偿600元；由被告赔偿300元。", "granted", 900),
        ("被告支付原告货款900元。本案鉴定费200元，由被告负担。", "granted", 900),
        ("一、原告甲某将茶叶六盒退还被告乙某；二、驳回原告甲某的全部诉讼请求。", "denied", None),
        ("驳回原告甲某要求被告支付5000元的诉讼请求。", "denied", None),
        ("不准原告甲某与被告乙某离婚。", "denied", None),
        ("准许原告甲某撤回起诉。", None, None),
        ("冻结被告乙某的银行存款6000元。", None, None),
    ],
)
def test_a_trial(ruling, outcome, award):
    details = read(trial(ruling))
    assert (details.outcome, details.award, details.currency) == (outcome, award, award and "CNY")


def test_each_value_points_to_its_words():
    text = trial("一、被告偿还原告借款港币5万元、律师费港币３０００元；二、驳回原告的其他诉讼请求。")
    details = read(text)
    assert (details.award, details.currency) == (53_000, "HKD")
    assert quoted(text, details.award_spans) == ["港币5万元", "港币３０００元"]
    assert quoted(text, details.outcome_spans)[1] == "驳回原告的其他诉讼请求"


def test_part_of_a_claim_may_be_refused_only_in_the_reasons():
    order = "被告偿还原告借款500元。"
    assert read(trial(order, "原告主张的利息没有约定，本院不予支持。")).outcome == "partly"
    assert read(trial(order, "被告辩称原告主张已过时效，本院不予支持。")).outcome == "granted"


@pytest.mark.parametrize(
    ("ruling", "outcome", "award"),
    [
        ("驳回上诉，维持原判。", "partly", 53_000),
        (f"一、撤销{BELOW}；二、驳回甲某的诉讼请求。", "denied", None),
        (f"一、撤销{BELOW}；二、发回云岭市青禾区人民法院重审。", None, None),
        (f"一、维持{BELOW}第一、三项；二、撤销{BELOW}第二项，即乙某支付甲某律师费3000元。", "partly", 50_000),
        (f"变更{BELOW}第一项“乙某偿还甲某借款50000元”为“上诉人偿还被上诉人借款40000元”。", "partly", 43_000),
        (f"一、维持{BELOW}第一、二项；二、乙某支付甲某公告费150元。", "partly", 53_150),
        (f"一、撤销{BELOW}；二、上诉人偿还被上诉人借款100元。", "partly", 100),
        (f"一、撤销{BELOW}；二、上诉人偿还被上诉人借款60000元。", "granted", 60_000),
    ],
)
def test_an_appeal_is_followed_to_its_effect(ruling, outcome, award):
    details = read(appeal(ruling))
    assert (details.outcome, details.award) == (outcome, award)


@pytest.mark.parametrize(
    ("prayer", "demand"),
    [
        ("判令被告赔偿损失8000元。", ["被告赔偿损失8000元"]),
        ("判令被告赔偿损失7000元。", []),
        ("判令被告赔偿损失8000元（当庭变更为7000元）。", []),
    ],
)
def test_less_than_was_asked_is_partly_granted(prayer, demand):
    text = trial("被告赔偿原告7000元。").replace(
        "经审理查明", f"原告向本院提出诉讼请求：{prayer}\n经审理查明"
    )
    details = read(text)
    assert details.outcome == ("partly" if demand else "granted")
    assert quoted(text, filter(None, [details.demand_span])) == demand


@pytest.mark.parametrize(
    ("interest", "is_whole"),
    [
        ("自2019年3月1日起按年利率24%", True),
        ("自2019年3月1日起按月利率2%", True),
        ("自2020年9月1日起按年利率24%", False),
        ("自2019年3月1日起按年利率6%", False),
    ],
)
def test_interest_from_a_later_day_or_at_a_lower_rate_is_less(interest, is_whole):
    prayer = "判令被告偿还借款7000元及利息（自2019年3月1日起按年利率24%计算至付清之日）。"
    text = trial(f"被告偿还原告借款7000元及利息（{interest}计算至付清之日）。")
    text = text.replace("经审理查明", f"原告向本院提出诉讼请求：{prayer}\n经审理查明")
    assert (read(text).outcome == "granted") == is_whole


@pytest.mark.parametrize(
    "aside",
    [
        "经查，该院作出（2019）云0199民初77号民事判决：一、乙某支付丁某货款700元；二、驳回丁某的其他诉讼请求。\n",
        "经查，该院于2019年5月6日作出执行裁定书，裁定：乙某支付700元。\n",
        "据此，一审判决确认乙某欠款700元，认定正确。\n",
    ],
)
def test_an_order_that_is_only_mentioned_is_not_the_one_upheld(aside):
    assert read(appeal("驳回上诉，维持原判。", later=aside)).award == 53_000


def test_the_reasons_may_tell_that_the_claim_was_refused_below():
    text = appeal("驳回上诉，维持原判。").replace(f"遂判决：{ORDER_BELOW}", "")
    text = text.replace("事实已经查清", "一审法院驳回甲某的诉讼请求并无不当")
    assert quoted(text, read(text).outcome_spans) == ["驳回甲某的诉讼请求"]
    assert read(text).outcome == "denied"
    assert read(text.replace("的诉讼请求并", "的其他诉讼请求并")).outcome is None


def test_the_reasons_below_or_the_claimants_own_appeal_show_a_shortfall():
    text = appeal("驳回上诉，维持原判。", "乙某偿还甲某借款50000元。")
    assert read(text).outcome == "granted"
    refusal = "甲某主张的利息没有约定，本院不予支持"
    refused = text.replace("借款属实。", f"借款属实。{refusal}。")
    assert quoted(refused, read(refused).outcome_spans) == ["乙某偿还甲某借款50000元", refusal]
    assert read(text.replace("借款属实。", "乙某主张已过时效，本院不予支持。")).outcome == "granted"
    assert read(text.replace("被上诉人（原审原告）", "上诉人（原审原告）")).outcome == "partly"


def test_a_dismissed_appeal_is_no_denied_claim_and_no_guess():
    assert read(appeal("驳回上诉，维持原判。", "驳回甲某的诉讼请求。")).outcome == "denied"
    assert read(appeal("驳回上诉，维持原判。", "驳回乙某的管辖权异议。")).outcome is None
    untold = appeal("驳回上诉，维持原判。").replace(f"遂判决：{ORDER_BELOW}", "")
    assert read(untold).outcome is None


def test_a_retrial_restores_the_first_instance():
    later = f"二审据此判决：一、撤销{BELOW}；二、驳回甲某的诉讼请求。\n甲某申请再审称，二审错误。\n"
    options = {"number": "（2022）云民再3号", "later": later}
    assert read(appeal(f"一、撤销{SECOND}；二、维持{BELOW}。", **options)).award == 53_000
    assert read(appeal(f"维持{SECOND}。", **options)).outcome == "denied"


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ("判处有期徒刑一年零六个月，缓刑二年，并处罚金人民币五千元。", ("imprisonment", 18, 24, 5000)),
        (
            "判处拘役二个月十五日（刑期一个月后折抵），并处罚金2000元（已缴纳1000元）。",
            ("detention", 2.5, None, 2000),
        ),
        (
            "判处有期徒刑三年，并处罚金一万元；犯诈骗罪，判处有期徒刑二年，并处罚金二万元，决定执行有期徒刑四年，并处罚金三万元。",
            ("imprisonment", 48, None, 30_000),
        ),
        (
            "判处有期徒刑一年。原犯诈骗罪，判处拘役四个月，缓刑八个月，现撤销缓刑，决定执行有期徒刑一年二个月。",
            ("imprisonment", 14, None, None),
        ),
        ("判处有期徒刑三年；犯诈骗罪，判处有期徒刑二年。", (None, None, None, None)),
        ("判处死刑，缓期二年执行，剥夺政治权利终身。", ("reprieve", None, None, None)),
        ("判处无期徒刑。", ("life", None, None, None)),
        ("单处罚金三千元。", ("fine", None, None, 3000)),
        ("免予刑事处罚。", ("exempt", None, None, None)),
    ],
)
def test_a_sentence(order, expected):
    details = read(prosecution(f"被告人甲某犯盗窃罪，{order}"))
    [one] = details.defendants
    assert (one.penalty, one.months, one.probation_months, one.fine) == expected
    assert details.outcome is None


def test_each_defendant_has_their_own_and_a_victim_has_a_claim():
    text = prosecution(
        "一、被告人甲某犯故意伤害罪，判处有期徒刑八个月，缓刑一年。二、被告人乙某无罪。"
        "三、被告人甲某赔偿附带民事诉讼原告人丁某医疗费7000元。四、追缴违法所得900元。"
    )
    details = read(text)
    first, second = details.defendants
    assert quoted(text, [first.penalty_span, first.probation_span]) == ["有期徒刑八个月", "缓刑一年"]
    assert (second.convicted, second.months) == (False, None)
    assert (details.outcome, details.award) == ("granted", 7000)


def test_an_appeal_that_changes_one_sentence_leaves_the_other():
    below = "一、被告人甲某犯盗窃罪，判处有期徒刑三年。二、被告人乙某犯盗窃罪，判处有期徒刑二年。"
    ruling = f"一、维持{BELOW}第一项；二、撤销{BELOW}第二项；三、上诉人乙某犯盗窃罪，判处有期徒刑一年。"
    text = appeal(ruling, below).replace("民事", "刑事").replace("民初", "刑初").replace("民终", "刑终")
    assert {one.name: one.months for one in read(text).defendants} == {"甲某": 36, "乙某": 12}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我酒后开车被查，吹出来是140，抽血结果是156。", ("blood_alcohol", 156, "156")),
        ("偷了同事一部手机，值五千块，退了三千。", ("amount", 5000, "五千块")),
        ("朋友找我借了8万不还。", ("principal", 80_000, "8万")),
        ("他卖了两克冰毒。", ("drug_weight", 2, "两克")),
        ("车祸后评了一处九级伤残，一处十级伤残。", ("disability_grade", 9, "九级伤残")),
        ("My blood alcohol level was .15 when they stopped me.", ("blood_alcohol", 150, ".15")),
        ("They found two kilograms of cocaine in the car.", ("drug_weight", 2000, "two kilograms")),
        (
            prosecution(
                "被告人甲某犯危险驾驶罪，判处拘役一个月。",
                "被告人醉酒驾车，血液中乙醇含量为1.62mg/ml，已达80mg/100ml以上。",
            ),
            ("blood_alcohol", 162, "1.62mg/ml"),
        ),
        (
            prosecution(
                "被告人甲某犯盗窃罪，判处拘役五个月。",
                "被告人窃取手机价值900元，又窃取电脑价值2100元。",
                "被告人盗窃财物价值共计3000元。",
            ),
            ("amount", 3000, "3000元"),
        ),
        (
            prosecution(
                "被告人甲某犯盗窃罪，判处拘役五个月。", "被告人窃取手机价值900元，又窃取电脑价值2100元。"
            ),
            None,
        ),
        (
            prosecution(
                "被告人甲某犯盗窃罪，判处拘役五个月。",
                "被告人窃取手机一部，价值2100元。",
                "被告人已构成盗窃罪。辩护人提出手机价值900元的意见，不予采纳。",
            ),
            ("amount", 2100, "2100元"),
        ),
        (
            prosecution(
                "被告人甲某犯盗窃罪，判处拘役五个月；犯诈骗罪，判处拘役三个月。",
                "被告人行窃，又行骗。",
                "被告人窃取财物价值共计3000元，已构成盗窃罪。其又骗取他人手机，已构成诈骗罪。",
            ),
            None,
        ),
        (
            prosecution(
                "被告人甲某犯盗窃罪，判处有期徒刑一年。",
                "第一起，被告人窃取电缆，价值共计3000元。" + "被告人又拿走电缆一捆，卖得200元。" * 16,
            ),
            None,
        ),
        ("车祸后评了八级、十级伤残。", ("disability_grade", 8, "八级")),
        ("房东不退押金3000元。", None),
        (
            trial("驳回原告的诉讼请求。", "蘑菇净重500克，价格90元，原告称受骗中毒，没有依据。").replace(
                "民间借贷", "山货"
            ),
            None,
        ),
    ],
)
def test_measures(text, expected):
    found = [(one.name, one.value, text[slice(*one.span)]) for one in read(text).measures]
    assert found == ([expected] if expected else [])


def opinion(caption, opening, order, court="United States Court of Appeals, Ninth Circuit."):
    return (
        f"{court}\nNo. 31-1234.\n{caption}\nDecided March 3, 2031.\nREEL, Judge:\n{opening}\n"
        f"We conclude that the record is sufficient for our purposes.\nCONCLUSION\n{order}"
    )


BY_PLAINTIFF = "Ada ASH, Plaintiff-Appellant, v. BIRCH STORES, INC., Defendant-Appellee."
BY_DEFENDANT = "Ada ASH, Plaintiff-Appellee, v. BIRCH STORES, INC., Defendant-Appellant."
LOST = "Ash appeals after the district court granted summary judgment in favor of Birch."
WON = "Birch appeals from a judgment in favor of Ash for $12,500 after a jury trial."
AFFIRMED = "The judgment of the district court is affirmed."


@pytest.mark.parametrize(
    ("caption", "opening", "order", "outcome", "award"),
    [
        (BY_PLAINTIFF, LOST, AFFIRMED, "denied", None),
        (BY_PLAINTIFF, LOST, "We reverse and remand for further proceedings.", None, None),
        (BY_DEFENDANT, WON, AFFIRMED, "granted", 12_500),
        (
            BY_DEFENDANT,
            WON,
            "We reverse the judgment for Ash, and remand with directions to enter judgment for Birch.",
            "denied",
            None,
        ),
        (BY_DEFENDANT, WON, "We reverse the judgment, and the complaint is dismissed.", "denied", None),
        (BY_DEFENDANT, WON.replace(" after a jury trial.", ".3 It was paid."), AFFIRMED, "granted", 12_500),
        (
            BY_DEFENDANT,
            "Birch appeals from an order granting Ash a preliminary injunction.",
            AFFIRMED,
            None,
            None,
        ),
        (BY_DEFENDANT, WON, "We reverse the judgment and remand for a new trial.", None, None),
        (
            BY_DEFENDANT,
            WON.replace("after", "and $900 in attorney's fees after"),
            AFFIRMED,
            "granted",
            12_500,
        ),
        (BY_DEFENDANT, f"{WON} The court reduced the award.", AFFIRMED, "granted", None),
        (
            BY_DEFENDANT,
            "Birch appeals from an order denying its motion to dismiss the complaint.",
            AFFIRMED,
            None,
            None,
        ),
        (
            "BIRCH STORES, INC., Appellant, v. Ada ASH, Appellee.",
            f"Ash sued Birch for negligence. {WON}",
            AFFIRMED,
            "granted",
            12_500,
        ),
        (
            "BIRCH STORES, INC., Appellant, v. Ada ASH, Appellee.",
            "This appeal concerns a wet floor.",
            AFFIRMED,
            None,
            None,
        ),
    ],
)
def test_an_american_appeal(caption, opening, order, outcome, award):
    details = read(opinion(caption, opening, order))
    assert (details.outcome, details.award, details.currency) == (outcome, award, award and "USD")


@pytest.mark.parametrize(
    ("order", "outcome"),
    [
        ("Accordingly, Birch's motion for summary judgment is GRANTED.", "denied"),
        ("Plaintiff's motion for summary judgment is granted, and defendant's motion is denied.", "granted"),
        ("Accordingly, the complaint is dismissed with leave to amend.", None),
        ("Accordingly, defendant's motion to dismiss is granted in part.", None),
        ("Accordingly, defendant's motion to dismiss is denied.", None),
    ],
)
def test_an_american_trial_court(order, outcome):
    caption, court = (
        "Ada ASH, Plaintiff, v. BIRCH STORES, INC., Defendant.",
        "United States District Court, D. Nevada.",
    )
    assert read(opinion(caption, "Ash slipped on a wet floor.", order, court)).outcome == outcome


def test_an_affirmed_conviction_is_no_claim():
    caption = "UNITED STATES of America, Plaintiff-Appellee, v. Elm OAK, Defendant-Appellant."
    text = opinion(
        caption, "Oak was convicted of fraud. The court sentenced him to 41 months in prison.", AFFIRMED
    )
    details = read(text)
    [one] = details.defendants
    assert (details.outcome, one.name, one.convicted, one.months) == (None, "Elm OAK", True, 41)
    assert text[slice(*one.penalty_span)] == "sentenced him to 41 months"
    assert not read(text.replace(AFFIRMED, "We reverse the conviction.")).defendants


def test_a_fine_for_obstructing_the_court_is_no_award():
    text = trial("对乙某罚款人民币10万元，限于本决定生效之日起10日内交纳。", "乙某伪造证据。")
    details = read(
        text.replace("民事判决书", "罚款决定书").replace("判决如下", "决定如下").replace("民初", "司惩")
    )
    assert (details.document_type, details.outcome, details.award) == ("decision", None, None)
