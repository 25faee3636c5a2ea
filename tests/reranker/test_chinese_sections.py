import json

import pytest

from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.language import Section

P, F, R, U, C = Section

JUDGMENTS = {
    "criminal": [
        (P, "青山县人民法院 刑事判决书 （2020）青01刑初7号 公诉机关青山县人民检察院。"),
        (P, "被告人甲某，男，农民。曾因犯诈骗罪被判刑。本院依法组成合议庭审理了本案。现已审理终结。"),
        (F, "公诉机关指控：甲某取走手机一部。本院认为，上述证据具有关联性。甲某已退赃。"),
        (R, "本院认为，甲某的行为构成盗窃罪。依照《刑法》第二百六十四条之规定，判决如下："),
        (U, "被告人甲某犯盗窃罪，判处拘役三个月。"),
        (C, "如不服本判决，可以上诉。 审判员乙某 书记员丙某 附：另案判决如下：驳回起诉。"),
    ],
    "appeal": [
        (P, "青山市中级人民法院\n民事判决书\n上诉人（原审被告）：甲某。\n本案现已审理终结。"),
        (F, "一审法院认为，借款应还。依照《合同法》第二百零六条，判决如下：甲某还款。甲某上诉称已还清。"),
        (R, "本院认为，甲某未能举证。依照《民事诉讼法》第一百七十条，判决如下："),
        (U, "驳回上诉，维持原判。"),
        (C, "本判决为终审判决。"),
    ],
    "guiding": [
        (P, "### 指导案例900号：甲某诉乙某案"),
        (R, "**裁判要点**\n借款应当归还。"),
        (F, "**基本案情**\n乙某借款未还。"),
        (U, "**裁判结果**\n乙某还款。"),
        (R, "**裁判理由**\n借条真实。"),
        (C, "（生效裁判审判人员：丙某）"),
    ],
    "gazette": [
        (P, "## 甲某诉乙某案"),
        (R, "【裁判摘要】\n借款应当归还。利息从约定。"),
        (P, "原告：甲某，男。\n被告：乙某，女。"),
        (F, "原告诉称：乙某未还款。青山县人民法院认为：证据不足。依照有关规定，判决：驳回。甲某上诉。"),
        (R, "青山市中级人民法院认为：借条真实。据此，于2001年3月5日判决："),
        (U, "乙某还款。"),
    ],
    "fragment": [(F, "被告人甲某取走手机一部。"), (R, "本院认为，甲某构成盗窃罪。可从轻处罚。")],
    "prayer": [
        (P, "原告甲某。被告乙某。"),
        (F, "甲某诉称，依照规定请求法院依法判决：乙某还款。乙某未答辩。"),
    ],
    "facts": [(F, "被告人甲某，男，30岁，于2019年取走手机一部。同日被刑事拘留。检察院提起公诉。")],
    "claim": [(F, "原告借给被告五万元。开庭时被告没有到庭。")],
    "question": [(F, "我拿了室友的手机。法院认为我构成盗窃罪，判决如下：拘役三个月。我能上诉吗？")],
    "caption without cues": [(P, "刑事判决书\n被告人甲某，男。"), (F, "甲某取走手机。同日被逮捕。")],
}


@pytest.mark.parametrize("name", JUDGMENTS)
def test_sections(name):
    passages = JUDGMENTS[name]
    expected = [section for section, passage in passages for _ in passage + "\n"]
    analysis = analyse("\n".join(passage for _, passage in passages))
    assert analysis.sections == [expected[start] for start, _ in analysis.spans]
    assert analysis.sections == [expected[end - 1] for _, end in analysis.spans]


def test_given_sentences():
    assert analyse(["甲某取走手机。", "", "本院认为，甲某构成盗窃罪。"]).sections == [F, F, R]


def test_lecard_queries_are_facts_without_a_charge(public_data):
    for line in (public_data / "lecard/data/query/query.json").read_text(encoding="utf-8").splitlines():
        analysis = analyse(json.loads(line)["q"])
        assert set(analysis.sections) == {F}
        assert all(item.kind != "charge" for item in analysis.basis)
