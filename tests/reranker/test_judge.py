"""All sentences here are fictional."""

from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from legalretrieve_reranker.judge.judge import FOLDER, Judge, shipped_judge
from legalretrieve_reranker.judge.similarities import Bags, clauses, similarities
from legalretrieve_reranker.reranker import Reranker

LINES = Path(__file__).with_name("opposites.tsv").read_text("utf-8").splitlines()
each_language = pytest.mark.parametrize("language", ["zh", "en"])
CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def reranker():
    return Reranker(device="cpu")


def pairs_of(language, kind):
    return [line.split("\t")[2:] for line in LINES if line.startswith(f"{language}\t{kind}")]


def ways(found):
    return [pair.agrees for pair in found.conflicts + found.alignments]


@each_language
def test_short_opposites_are_conflicts_and_restatements_agree(reranker, language):
    opposed, agreeing = (
        [ways(reranker.compare([a], [b])) for a, b in pairs_of(language, kind)]
        for kind in ("conflict", "agree")
    )
    assert opposed.count([True]) <= 0.05 * len(opposed)
    assert opposed.count([False]) >= 0.75 * len(opposed)
    assert agreeing.count([False]) <= 0.15 * len(agreeing)


@pytest.mark.parametrize(
    ("query", "case"),
    [
        (
            "债权人在保证期间内向保证人主张了权利，保证人应当承担保证责任。",
            "本院认为，债权人起诉时保证期间已经届满，保证人的保证责任免除。",
        ),
        ("公司解除劳动合同符合法律规定。", "本院认为，公司系违法解除劳动合同。"),
        ("The claim was timely filed.", "The claim is time-barred."),
        (
            "The advances to the company were loans.",
            "We conclude that the advances to the company were contributions to capital rather than loans.",
        ),
    ],
)
def test_an_opposite_in_other_words_is_a_conflict(reranker, query, case):
    found = reranker.compare(query, case)
    assert ways(found) == [False]
    assert found.parts["conflicts"] == found.conflicts[0].weight
    assert found.only_a == found.only_b == []


@pytest.mark.parametrize(
    ("query", "case"),
    [
        (
            "我哥喝酒开车被查了。会判多久，能不能缓刑？",
            "本院认为，被告人韩甲醉酒驾驶机动车，其行为已构成危险驾驶罪。"
            "根据被告人韩甲的犯罪情节和悔罪表现，符合缓刑条件，可对其宣告缓刑。",
        ),
        (
            "Police secretly recorded their conversation without a warrant.",
            "Orlan was convicted of burglary. The jail recorded his calls. "
            "His phone conversations were properly utilized to obtain a search warrant. We affirm.",
        ),
    ],
)
def test_a_question_or_a_shared_word_makes_no_conflict(reranker, query, case):
    assert not reranker.compare(query, case).conflicts


@pytest.mark.parametrize(
    ("query", "case"),
    [
        (
            "交警认定被告负事故全部责任。",
            "本院经审理查明，交警部门认定原告负事故主要责任，被告负事故次要责任。",
        ),
        ("被告人未自首。", "邵立舟系自首，且已退赔并取得谅解，可以从轻处罚。"),
    ],
)
def test_an_opposite_that_is_missed_is_not_shown_as_agreeing(reranker, query, case):
    assert True not in ways(reranker.compare(query, case))


def test_the_decisive_point_is_quoted_though_few_words_are_shared(reranker):
    found = reranker.compare(
        "鉴定意见认为原告自身骨质疏松的参与度为30%。被告保险公司辩称残疾赔偿金应按参与度扣减。交警认定被告负事故全部责任。",
        "原告蒋甲与被告沈乙机动车交通事故责任纠纷一案。本院认为，计算残疾赔偿金是否应当扣减，应当根据受害人对损失的发生是否存在过错进行分析。"
        "蒋甲年老骨质疏松仅是造成后果的客观因素，并无法律上的因果关系。依法应当由机动车一方承担全部赔偿责任。判决如下：被告赔偿原告6万元。",
    )
    quoted = [(found.a[pair.a].text, found.b[pair.b].text) for pair in found.conflicts + found.alignments]
    assert any("扣减" in a and "扣减" in b for a, b in quoted)


def test_a_sentence_is_absent_only_if_the_whole_case_lacks_it(reranker):
    query = "被告未按约定支付房屋租金。被告饲养的狗咬伤了邻居。"
    filler = "".join(f"第{at}批货物已运抵仓库并办理入库手续。" for at in range(60))
    found = reranker.compare(
        query, f"经审理查明，{filler}被告一直拖欠房屋租金未付。本院认为，原告的请求成立。"
    )
    assert found.only_a == [1]
    assert "拖欠房屋租金" in found.b[found.alignments[0].b].text


def test_a_counterpart_in_other_words_is_not_called_absent(reranker):
    found = reranker.compare(
        "两家因院墙占地问题积怨多年。事后当事人赔了五万元，双方已经和解。",
        "经审理查明，鲁某将尹某推倒，致其三根肋骨骨折。审理期间，鲁某赔偿医疗费、误工费等共计46000元，获得尹某谅解。"
        "本院认为，鲁某的行为已构成故意伤害罪。",
    )
    assert 1 not in found.only_a
    assert 1 not in found.only_b


def test_the_passage_answers_the_question_where_the_holding_is_a_side_point(reranker):
    case = (
        "Vale Records v. Tunely, Inc.\nUnited States Court of Appeals.\nTunely's users copy songs. We agree "
        "that the users are not fair users and that plaintiffs will likely prove contributory infringement. "
        "Tunely also complains about procedure. We conclude that the court did not abuse its discretion in "
        "refusing an evidentiary hearing.\nAFFIRMED."
    )
    passage = reranker.compare("Is sharing songs online a fair use?", case).passage
    assert "not fair users" in passage.text
    assert "evidentiary" not in passage.text
    assert case[passage.start : passage.end] == passage.text


@pytest.mark.parametrize(
    ("question", "case", "answer"),
    [
        (
            "违约金过高能否调低？",
            "原告诉称，被告拖欠货款。被告辩称，约定的违约金过高，应当调低。本院认为，双方的买卖合同有效。"
            "被告未举证证明违约金过分高于损失，本院不予调整。判决如下：被告支付货款及违约金。",
            "不予调整",
        ),
        (
            "Can a landlord keep the deposit for ordinary wear?",
            "Rowe v. Pell\nPell argues that a landlord may keep the deposit for ordinary wear. "
            "We hold that the "
            "deposit must be returned, since worn carpets are not damage. Affirmed.\n[Opinion: dissent]\n"
            "I would hold that a landlord can keep the deposit for ordinary wear.",
            "must be returned",
        ),
    ],
)
def test_a_claim_or_a_dissent_in_the_questions_words_is_not_the_answer(reranker, question, case, answer):
    passage = reranker.compare(question, case).passage
    assert answer in passage.text
    assert passage.voice == "court"
    assert not any(words in passage.text for words in ("辩称", "argues", "I would"))


def test_a_page_number_or_a_citation_does_not_answer_a_whole_judgment(reranker):
    cited = "11 U.S.C. § 722 (1998).\n13\nRowe v. Pell, 951 F.3d 100, 105 (6th Cir. 2031).\n"
    held = "We hold that a debtor may redeem the car by paying its liquidation value.\n"
    story = "The debtor moved to redeem her car, and the creditor asked for its retail value.\n"
    passage = reranker.compare((story + cited) * 6 + held, story + cited + held + cited).passage
    assert passage.text == held.strip()


def test_a_case_about_something_else_has_no_passage(reranker):
    case = "经审理查明，被告人尤甲在公园窃取他人手机一部。本院认为，其行为已构成盗窃罪。"
    assert reranker.compare("股东未实缴出资是否对公司债务承担补充责任？", case).passage is None


@each_language
def test_a_pair_is_read_alike_alone_and_in_a_batch(language):
    judge, pairs = shipped_judge(language, CPU), pairs_of(language, "conflict")[:6]
    alone = [judge.read([pair], [0.0])[0] for pair in pairs]
    np.testing.assert_allclose(judge.read(pairs, [0.0] * len(pairs)), alone, atol=2e-3)


@each_language
def test_bfloat16_reads_nearly_as_float32_does(language):
    judge, pairs = Judge.load(FOLDER, language), pairs_of(language, "conflict")[:6]
    exact = judge.read(pairs, [0.0] * len(pairs))
    judge.network.transformer.bfloat16()
    np.testing.assert_allclose(judge.read(pairs, [0.0] * len(pairs)), exact, atol=0.03)


@pytest.mark.parametrize("term", ["借款", "借款。", "借款 逾期", "民间借贷逾期还款违约金"])
def test_a_search_term_neither_agrees_nor_is_opposed(reranker, term):
    found = reranker.compare(term, "本院认为，借款到期后，被告一直未偿还借款。被告应当支付逾期还款违约金。")
    assert not found.conflicts
    assert not any(pair.agrees for pair in found.alignments)


@each_language
def test_a_sentence_too_long_to_read_whole_never_agrees(language):
    sentence = pairs_of(language, "agree")[0][0]
    assert shipped_judge(language, CPU).read([(sentence, sentence * 60)], [0.0])[0].agrees == 0


@given(st.text("被告未付租金，。a1 \n\ud800😀", min_size=1, max_size=40))
def test_any_text_gets_chances(text):
    [finding] = shipped_judge("zh", CPU).read([(text, "被告未付租金。")], [0.0])
    assert 0 <= finding.point <= 1
    assert 0 <= finding.agrees + finding.opposite <= 1.0001


@given(st.text("被告1, ;", min_size=1, max_size=200))
def test_the_clauses_of_a_sentence_cover_it_once(text):
    whole, *runs = clauses(text, (0, len(text)))
    assert whole == (0, len(text))
    assert not runs or "".join(text[start:end] for start, end in runs) == text


def test_the_share_of_the_very_words_is_weighted_by_idf(reranker):
    parameters, query, case = reranker.model.parameters("en"), "tenant rent deposit", "rent unpaid. 。"
    ours = Bags(parameters, "en", query, [(0, len(query))])
    theirs = Bags(parameters, "en", case, [(0, 12), (13, 14)])
    shared = torch.as_tensor(np.isin(ours.words, theirs.words[theirs.places]))
    expected = float(ours.idfs[shared].sum() / ours.idfs[ours.places].sum())
    assert similarities(parameters, ours, theirs)[0, :, 2].tolist() == pytest.approx([expected, 0], abs=1e-5)


def test_a_saved_judge_reads_as_before(tmp_path):
    judge, pairs = Judge.load(FOLDER, "zh"), pairs_of("zh", "agree")[:4]
    judge.save(tmp_path, "zh")
    np.testing.assert_allclose(
        Judge.load(tmp_path, "zh").read(pairs, [0.0] * 4), judge.read(pairs, [0.0] * 4), atol=2e-3
    )


@pytest.mark.cuda
@each_language
def test_cuda_quotes_what_the_cpu_does(reranker, language):
    a, b = ("\n".join(side) for side in zip(*pairs_of(language, "conflict")[:5], strict=True))
    on_cpu, on_gpu = reranker.compare(a, b), Reranker(device="cuda").compare(a, b)
    assert (ways(on_gpu), on_gpu.passage) == (ways(on_cpu), on_cpu.passage)
