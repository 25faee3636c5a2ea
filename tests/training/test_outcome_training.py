"""Training the models that read how a claim stands."""

import json

import pytest

from legalretrieve_reranker.details.english.claim import OUTCOMES, READINGS, probabilities
from legalretrieve_reranker.details.models import OutcomeModels
from legalretrieve_reranker.errors import Error
from legalretrieve_training.data import sources, written
from legalretrieve_training.data.outcomes import award_examples, opinion_examples, shortfall_examples
from legalretrieve_training.stages.outcomes import train_outcomes

COPIES = 4
CAPTIONS = {
    "denied": "Ada ASH, Plaintiff-Appellant, v. BIRCH STORES, INC., Defendant-Appellee.",
    "granted": "Ada ASH, Plaintiff-Appellee, v. BIRCH STORES, INC., Defendant-Appellant.",
}


def civil(reasons, rest):
    return {
        "id": "x",
        "title": "民事判决书",
        "opening": "原告甲某诉被告乙某民间借贷纠纷一案，现已审理终结",
        "facts": "原告向本院提出诉讼请求：判令被告偿还借款500元及利息",
        "reasoning": f"本院认为，{reasons}。判决如下",
        "ruling": f"一、被告偿还原告借款500元；{rest}",
    }


def opinion(id, caption):
    text = f"{caption}\nREEL, Judge:\nThis is an appeal about a wet floor.\nThe judgment is affirmed."
    return {"original_id": id, "text": f"United States Court of Appeals, Ninth Circuit.\n{text}"}


def with_sums(row):
    """Put a sum at each labelled offset, in words that fit its label."""
    text = ""
    for offset, is_awarded in row["sums"]:
        text = (
            f"{text}\n".ljust(offset - 15)
            + ("Jury's award:  " if is_awarded else "She asked for  ")
            + "$900."
        )
    return {"original_id": row["case"], "text": text}


def write(path, rows):
    path.parent.mkdir()
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def test_the_models_learn_from_a_folder(tmp_path):
    short = civil("原告主张的利息不予支持", "二、驳回原告的其他诉讼请求。")
    whole = civil("原告的请求于法有据", "二、被告支付原告利息。")
    known = list(sources.json_lines(written.FOLDER, "outcomes-zh.jsonl"))[:20]
    unspoken = short | {"ruling": "一、被告偿还原告借款500元。"}
    civils = [(whole if row["outcome"] == "granted" else unspoken) | {"id": row["case"]} for row in known]
    write(tmp_path / "zh-train" / "civil.jsonl", [short, whole] * COPIES + civils)
    labels = list(sources.json_lines(written.FOLDER, "outcomes-en.jsonl"))
    ids = {way: [row["case"] for row in labels if row["outcome"] == way][:COPIES] for way in CAPTIONS}
    cases = [opinion(id, CAPTIONS[way]) for way in ids for id in ids[way]]
    labelled = {row["case"] for row in labels}
    sums = [
        row for row in sources.json_lines(written.FOLDER, "awards-en.jsonl") if row["case"] not in labelled
    ]
    sums = [row | {"sums": row["sums"][:1]} for row in sums if row["sums"][0][0] < 20_000]
    write(tmp_path / "us-cases" / "all.jsonl", cases + list(map(with_sums, sums)))

    counts = train_outcomes(tmp_path, tmp_path)

    assert counts["zh"] == {"judgments": 2 * COPIES + 20, "labelled": 20}
    assert (counts["en"]["labelled"], counts["en"]["sums"]) == (2 * COPIES, len(sums))
    models = OutcomeModels.load(tmp_path)
    for example in opinion_examples(tmp_path):
        found = OUTCOMES[probabilities(models.opinion, example.rows).argmax()]
        assert {found} == {one.outcome for one, fits in zip(READINGS, example.fits, strict=True) if fits}
    rows, awarded = zip(*award_examples(tmp_path), strict=True)
    probable = models.award.probabilities(rows)[:, 0]
    assert probable[list(awarded)].min() > probable[[not one for one in awarded]].max()
    first, second, *_ = shortfall_examples(tmp_path)
    assert (first.is_short, second.is_short) == (True, False)
    rows = [one.evidence.row(one.evidence.odds(models.signs)) for one in (first, second)]
    assert (models.shortfall.probabilities(rows)[:, 0] > 0.5).tolist() == [True, False]


def test_a_folder_without_judgments_is_refused(tmp_path):
    with pytest.raises(Error, match="lacks judgments with known outcomes"):
        train_outcomes(tmp_path, tmp_path / "out")
