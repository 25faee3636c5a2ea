"""The shipped generators, on fictional judgments."""

import json

import pytest

from legalretrieve import Error, Reranker, Statement
from legalretrieve_reranker.generation import Generator
from legalretrieve_reranker.generation.generator import MOST_SENTENCES, SHIPPED_GENERATORS
from legalretrieve_reranker.generation.reading import ChainInput
from legalretrieve_reranker.generation.statements import true_claims, true_points
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.text.analysis import analyse

SURRENDER = "被告人甲某主动投案，如实供述自己的罪行，系自首，可以从轻处罚。"
REPEAT = "被告人甲某刑满释放后五年内再犯，系累犯，应当从重处罚。"
LOAN = "经审理查明，被告向原告借款五万元，到期未还。本院认为，本案系民间借贷纠纷，被告应当归还借款。"
STORY = "我弟弟偷了一辆电动车，后来去派出所自首了，会怎么判？"


def judgment(*reasons, deed="在车棚内窃取电动车一辆", charge="盗窃罪"):
    return f"经审理查明，被告人甲某{deed}。\n本院认为，被告人甲某的行为已构成{charge}。{''.join(reasons)}"


DRIVING = judgment(SURRENDER, deed="醉酒后在道路上驾驶轿车", charge="危险驾驶罪")


@pytest.fixture(scope="module")
def reranker():
    return Reranker()


@pytest.fixture(scope="module")
def generator():
    return Generator.of(Bundle())


def statements(generator, a, b):
    """All that a generator may choose from, by their wording."""
    extracts = [generator.chain.extract(ChainInput(analyse(text))) for text in (a, b)]
    return {own.text: own for own in (*true_claims(*extracts), *true_points(*extracts))}


def test_compare_gives_a_reason_whose_statements_point_to_their_sentences(reranker, generator):
    found = reranker.compare(judgment(SURRENDER, REPEAT), judgment(SURRENDER, deed="在路边窃取电动车一辆"))
    reason = found.generated
    assert reason.verdict == found.verdict != "mismatch"
    assert reason.text.startswith("两案均认定：盗窃罪")
    assert Statement("自首", [2], [2]) in reason.statements
    for statement in reason.statements:
        assert statement.text in reason.text
        cited = [found.a[at] for at in statement.a] + [found.b[at] for at in statement.b]
        assert cited
        assert all(statement.text in sentence.text for sentence in cited)
    assert sum(reason.probabilities.values()) == pytest.approx(1)
    assert generator.explain(found) == reason


@pytest.mark.parametrize(
    ("point", "found", "not_found"),
    [
        ("自首", SURRENDER, "被告人甲某系被抓获归案，不构成自首。"),
        ("自首", SURRENDER, "辩护人称甲某系自首，与查明的事实不符，本院不予采纳。"),
        ("自首", SURRENDER, "关于辩护人提出甲某构成自首的意见。"),
        ("自首", SURRENDER, SURRENDER + "同案的乙某未主动到案，不能认定为自首。"),
        ("累犯", REPEAT, "被告人甲某犯前罪时不满十八周岁，不构成累犯。"),
        ("累犯", REPEAT, "甲某曾因犯罪被判处刑罚，此次虽不构成累犯，但可酌情对其从重处罚。"),
        ("从犯", "被告人甲某起次要作用，系从犯。", "二被告人作用相当，不宜区分主从犯。"),
        ("适用缓刑", "根据其悔罪表现，可以适用缓刑。", "其主观恶性较深，不宜适用缓刑。"),
        ("适用缓刑", "根据其悔罪表现，可以适用缓刑。", "其在缓刑考验期内犯新罪，应当撤销缓刑。"),
        ("取得谅解", "被告人甲某取得了被害人的谅解，可酌情从轻处罚。", "被告人甲某未能取得被害人的谅解。"),
        ("有前科", "被告人甲某有犯罪前科，酌情从重处罚。", "被告人甲某无犯罪前科，酌情从轻处罚。"),
        ("如实供述", SURRENDER, "被告人甲某到案后未如实供述自己的罪行。"),
    ],
)
def test_a_point_that_is_denied_or_only_argued_is_never_shared(generator, point, found, not_found):
    assert statements(generator, judgment(found), judgment(found))[point].b
    assert point not in statements(generator, judgment(found), judgment(not_found))


def test_a_difference_is_stated_only_if_the_other_case_never_mentions_it(generator):
    assert statements(generator, judgment(REPEAT), judgment(SURRENDER))["累犯"] == Statement("累犯", [2], [])
    argued = judgment(deed="窃取电动车一辆，公诉机关认为其系累犯")
    assert "累犯" not in statements(generator, judgment(REPEAT), argued)


def test_a_repeat_offender_is_not_said_to_lack_a_record(generator):
    assert "有前科" not in statements(generator, judgment(REPEAT), judgment("甲某有犯罪前科，酌情从重处罚。"))


def test_a_charge_points_to_the_conviction_and_not_to_what_is_set_aside(generator):
    ruling = [
        "判决如下：",
        "一、撤销原判，即被告人甲某犯盗窃罪，判处拘役五个月。",
        "二、上诉人甲某犯盗窃罪，判处拘役三个月。",
    ]
    appeal = [*judgment().split("\n"), *ruling]
    assert statements(generator, appeal, judgment())["盗窃罪"].a == [4]


def test_two_names_of_one_charge_are_no_difference(generator):
    a, b = (judgment(charge=name) for name in ("伪造公司印章罪", "伪造公司、企业印章罪"))
    assert not [text for text in statements(generator, a, b) if text.endswith("罪")]


def test_a_fact_counts_only_under_a_charge_that_it_goes_with(generator):
    deed = "非法组织他人出卖血液"
    for charge, expected in (("非法组织卖血罪", True), ("盗窃罪", False)):
        text = judgment(deed=deed, charge=charge)
        assert ("组织他人卖血" in statements(generator, text, text)) == expected


def test_a_reason_argues_for_the_verdict_beside_it_or_is_not_given(generator):
    theft, driving = analyse(judgment(SURRENDER)), analyse(DRIVING)
    assert (
        generator.write(theft, driving, "mismatch").text == "仅见于 A 案：盗窃罪。仅见于 B 案：危险驾驶罪。"
    )
    assert generator.write(theft, driving, "match") is None
    assert generator.write(theft, theft, "mismatch") is None


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (STORY, judgment(SURRENDER)),
        (LOAN, LOAN),
        ("The accused surrendered. We hold that he stole the bicycle.",) * 2,
        (judgment(SURRENDER), judgment("又查。" * MOST_SENTENCES)),
    ],
    ids=["story", "civil", "English", "too long"],
)
def test_nothing_is_said_of_texts_unlike_those_it_learnt_from(reranker, a, b):
    assert reranker.compare(a, b).generated is None


def test_explain_has_an_empty_text_or_refuses_another_language(reranker, generator):
    assert generator.explain(reranker.compare(LOAN, LOAN)).text == ""
    with pytest.raises(Error, match="trained on Chinese"):
        generator.explain(reranker.compare("The rent was paid.", "The rent was paid."))


def folder_with(tmp_path, files):
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    manifest = {"format": 1, "languages": [], "dimensions": 8, "files": list(files)}
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    return Bundle(tmp_path)


def test_generators_of_format_1_give_way_to_the_shipped_ones_with_a_warning(tmp_path, caplog, generator):
    opened = Generator.of(folder_with(tmp_path, {"generation.json": b"{}"}))
    assert opened.chain.points.scopes == generator.chain.points.scopes
    assert "train generators" in caplog.text


@pytest.mark.parametrize("name", ["generators.json", "generators.safetensors"])
def test_a_damaged_file_is_one_error(tmp_path, name):
    files = {path.name: path.read_bytes() for path in SHIPPED_GENERATORS.glob("generators.*")}
    with pytest.raises(Error, match="damaged"):
        Generator.of(folder_with(tmp_path, files | {name: files[name][:200]}))


def test_they_keep_to_their_size():
    assert sum(path.stat().st_size for path in SHIPPED_GENERATORS.iterdir()) <= 1_500_000
