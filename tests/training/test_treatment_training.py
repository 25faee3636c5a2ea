"""Finding mentions of cases, and training the model that reads their treatment."""

import pytest

from legalretrieve_reranker.citator.mentions import mentions
from legalretrieve_reranker.citator.treatment import FILE_NAME, TreatmentModel
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.bundle import SHIPPED
from legalretrieve_training.data.treatments import written_examples
from legalretrieve_training.stages.treatment import fitted, train_treatment

OPENING = "The facts are not in dispute. " * 15


def mentioned(text):
    return [((OPENING + text)[one.start : one.end], one.cited) for one in mentions(OPENING + text)]


def test_a_mention_runs_from_the_name_over_parallel_citations_and_is_known_again_by_its_short_name():
    full, cited = (
        "State v. O'Dunn, 901 U.S. 11, 14-15, 902 S. Ct. 22 (1990)",
        ("901 U.S. 11", "902 S. Ct. 22"),
    )
    assert mentioned(f"But see {full}. The State says that O'Dunn controls.") == [
        (full, cited),
        ("O'Dunn", cited),
    ]


def test_a_name_that_fits_two_cases_or_is_a_common_word_is_no_mention():
    text = "See Fenn v. Ash, 901 U.S. 1; Fenn v. Birch, 902 U.S. 2; Stone v. Cole, 903 U.S. 3. "
    assert len(mentioned(f"{text}Fenn threw a stone at them. Stone is heavy.")) == 3


def test_the_trainer_learns_its_examples_and_the_model_survives_saving(tmp_path):
    examples = list(written_examples())[::4]
    fitted(examples).save(tmp_path)
    model = TreatmentModel.load(tmp_path)
    assert sum(model.judge(one.context)[0] == one.label for one in examples) > 0.8 * len(examples)
    assert (SHIPPED / FILE_NAME).stat().st_size < 500_000


def test_data_without_the_labelled_judgments_is_refused(tmp_path):
    with pytest.raises(Error, match="no judgment with labelled treatments"):
        train_treatment(tmp_path, tmp_path / "out")
