"""All judgments here are fictional. Each line starts with its voice, or "-" for none."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from legalretrieve_reranker.text.analysis import analyse
from legalretrieve_reranker.text.language import VOICES, Section

LETTERS = dict(zip("-CPELS", VOICES, strict=True))

CRIMINAL = """\
- 某县人民法院刑事判决书
- 本案现已审理终结。
P 公诉机关指控,被告人王某窃取手机一部。
P 该手机价值三千元。
P 辩护人提出,被告人系自首。
C 经审理查明,被告人王某窃取手机一部。
C 次日其被抓获。
E 上述事实,有下列证据证实:
E 1.证人李某的证言,其看见王某进店。
E 王某随后跑了。
C 本院认为,被告人王某的行为构成盗窃罪。
P 辩护人认为王某系从犯。
C 经查,本案系王某一人所为。
C 辩护人提出王某系自首的意见,不予采纳。
C 依照《最高人民法院关于审理盗窃案件的解释》第一条之规定,判决如下:
C 被告人王某犯盗窃罪,判处拘役三个月。
- 审判员赵某"""

CIVIL_APPEAL = """\
- 某市中级人民法院民事判决书
- 本案现已审理终结。
P 张某上诉请求:撤销原判。
P 事实和理由:借款已经还清。
P 一审法院认定事实错误。
P 李某辩称,张某分文未还。
L 一审法院认定事实:张某借款五万元。
L 另查明,双方未约定利息。
L 一审法院认为,借款应当偿还。
C 本院二审查明,张某已还款一万元。
C 另查明,李某出具了收条。
C 本院认为,已还款项应予扣除。
C 一审法院认定欠款五万元不当。
C 依照《中华人民共和国民事诉讼法》第一百七十条规定,判决如下:
C 张某偿还李某四万元。"""

REPORT = """\
- ## 甲公司诉乙公司买卖合同纠纷案
P 原告诉称:被告拖欠货款。
L 某市中级人民法院经审理查明:被告收货后未付款。
L 某市中级人民法院认为:被告应当付款。
P 乙公司上诉称:货物有瑕疵。
P 请求改判。
C 某省高级人民法院认为:瑕疵没有证据证明。"""

AMERICAN = """\
- Supreme Court of Nowhere
- Roe v. Acme, No. 12
C [Opinion: majority]
C Roe bought an oven that caught fire twice.
E Her neighbour testified that the flames reached the ceiling.
L The trial court found that the warning was plain.
L It also held that Roe had misused the oven.
L The trial court explained:
L “I read the label myself. We all could.
L It is in red.”
E Q: Did you see a label?
P Roe argues that no warning was given.
C We agree.
C Although Acme contends that the label was enough, a label must be legible.
C The trial court erred when it held otherwise.
C The judgment is reversed.
S [Opinion: dissent]
S The warning was plain enough.
S I would affirm the judgment."""

DIVIDED_BENCH = """\
- Ravi Lal v State of Nowhere
- Supreme Court of India
- DAS, J.
S The appellant was convicted of murder after a quarrel.
S The only witness was a child.
S Her story changed twice.
S I would allow the appeal.
C RAO, J. The child was consistent on all that matters.
P Learned counsel for the appellant submitted that she was tutored.
C We see no sign of it.
C ORDER In accordance with the opinion of the majority, the appeal is dismissed."""


IN_TURN = """\
- Ravi Lal v State of Nowhere
- Supreme Court of India
C RAO, J.-The appellant was dismissed from his post.
P Counsel for the appellant raised the following contentions:
P (i) No notice was given.
P (ii) The inquiry officer was biased.
C We have read the record, and we see no bias.
P The State argues that the delay bars relief. A year passed before the suit.
C We disagree.
C The appeal is dismissed.
S 412 DAS, J.-The facts need no retelling.
S I have read the notice.
S I think it came too late.
S In my view the dismissal was void."""


def read(script):
    """The analysis, and for each sentence the voice and text of its line."""
    lines = [(LETTERS[line[0]], line[2:]) for line in script.splitlines()]
    text = "\n".join(line for _, line in lines)
    analysis = analyse(text)
    return analysis, [lines[text.count("\n", 0, start)] for start, _ in analysis.spans]


@pytest.mark.parametrize(
    "script",
    [
        CRIMINAL,
        CIVIL_APPEAL,
        REPORT,
        AMERICAN,
        DIVIDED_BENCH,
        IN_TURN,
        "- 被告人酒后驾车。\n- 他认为自己没有醉。",
        "- The tenant left in May.\nP The landlord claims that rent is due.",
    ],
)
def test_voices(script):
    analysis, expected = read(script)
    assert [(voice, line) for voice, (_, line) in zip(analysis.voices, expected, strict=True)] == expected


@pytest.mark.parametrize(
    "heading",
    [
        "[Opinion: dissent]",
        "[Opinion: concurrence in part and dissent in part]\nS with whom nobody joins.",
        "MOSS, Circuit Judge,\nS dissenting:",
        "Moss, J. (concurring in part and dissenting in part).",
        "Justice Moss, with whom Justice Fern joins, dissenting.",
        "DISSENTING OPINION",
        "MOSS, Judge.\nS I respectfully dissent.",
    ],
)
def test_the_ruling_is_the_majoritys(heading):
    analysis, expected = read(AMERICAN.replace("[Opinion: dissent]", heading))
    assert analysis.voices == [voice for voice, _ in expected]
    ruling = [
        line
        for (_, line), section in zip(expected, analysis.sections, strict=True)
        if section == Section.RULING
    ]
    assert ruling == ["The judgment is reversed."]


@pytest.mark.parametrize("order", ["Reversed.", "JUDGMENT OF THE CIRCUIT COURT REVERSED."])
def test_an_order_is_no_part_of_the_heading_below_it(order):
    analysis, expected = read(
        AMERICAN.replace("S [Opinion: dissent]", f"C {order}\nS MOSS, Judge, dissenting.")
    )
    assert analysis.voices == [voice for voice, _ in expected]


def test_statutes_below_a_stenographers_name_are_no_ruling():
    analysis, _ = read(CRIMINAL + "\n- 速录员钱某\n- 第九条 法院依照规定,判决如下:\n- 没收财产。")
    assert analysis.sections[-5:] == [Section.RULING] + [Section.CLOSING] * 4


def test_a_dissent_may_come_first():
    majority, marker, dissent = AMERICAN.partition("S [Opinion: dissent]")
    caption, _, opinion = majority.partition("C [Opinion: majority]")
    analysis, expected = read(f"{caption}{marker}{dissent}\nC [Opinion: majority]{opinion}")
    assert analysis.voices == [voice for voice, _ in expected]
    assert expected[analysis.sections.index(Section.RULING)][1] == "The judgment is reversed."


def test_a_heading_is_found_after_an_abbreviation():
    heading = "- 1 . See Restatement, comment a.\n- MOSS, Circuit Judge,\n- dissenting."
    analysis, _ = read(AMERICAN.replace("S [Opinion: dissent]", heading))
    assert analysis.voices[-2:] == ["separate_opinion"] * 2


@pytest.mark.parametrize(
    "note",
    [
        "Opinion concurring in part and dissenting in part filed by Circuit Judge MOSS.",
        "Dissenting opinion filed by Circuit Judge MOSS.",
    ],
)
def test_a_captions_note_of_a_dissent_opens_no_opinion(note):
    caption = "Ann Oak argued the cause.\n" * 5 + f"Opinion for the Court filed by Chief Judge ELM.\n{note}\n"
    majority = "ELM, Chief Judge:\n" + "We hold that the lease has ended.\n" * 5
    analysis = analyse(f"{caption}{majority}MOSS, Circuit Judge, dissenting:\nThe lease stands.")
    assert analysis.voices.index("separate_opinion") == len(analysis.voices) - 2


def test_a_cited_dissent_opens_no_opinion():
    citation = "C See Doe v. Bolt, 12 F.3d 45 (Moss, J., dissenting).\nC We agree."
    analysis, expected = read(AMERICAN.replace("C We agree.", citation))
    assert analysis.voices == [voice for voice, _ in expected]


@given(st.data(), st.sampled_from([CRIMINAL + "\n" + REPORT, CIVIL_APPEAL, AMERICAN + "\n" + DIVIDED_BENCH]))
def test_any_order_of_lines_gets_a_voice_a_sentence(data, script):
    lines = data.draw(st.lists(st.sampled_from([line[2:] for line in script.splitlines()]), min_size=1))
    for analysis in analyse("\n".join(lines)), analyse([*lines, ""]):
        assert len(analysis.voices) == len(analysis.sections) == len(analysis.spans)
        assert (Section.RULING, "separate_opinion") not in zip(
            analysis.sections, analysis.voices, strict=True
        )
