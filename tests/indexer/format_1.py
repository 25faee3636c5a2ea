"""The fictional cases in `format-1/`, and how that index was made: python -m tests.indexer.format_1 FOLDER

The committed folder stands for the indexes that users have. Once format 1 is released, never make it again:
if its test fails, either read the old layout or raise `FORMAT`.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from legalretrieve import Case, CaseIndex

from .toy import save_toy_model

_THEFT = (
    "云岭市青禾区人民法院\n刑事判决书\n（2021）云0199刑初12号\n经审理查明，被告人甲在车站窃取他人手机一部。\n"
    "本院认为，被告人甲的行为已构成盗窃罪。判决如下：\n被告人甲犯盗窃罪，判处拘役三个月。"
)
CASES = [
    Case("copy", _THEFT, "甲盗窃案（虚构，副本）"),
    Case("loan", "被告向原告借款三万元，到期未归还。本院认为，被告应当归还借款。", "乙借款案（虚构）"),
    Case(
        "rent",
        "The tenant paid no rent for four months. We hold that the landlord may recover possession.",
        "Ash v. Birch (fictional)",
        {"date": "2019-03-05", "shelf": [7, "b"]},
    ),
    Case("spill", "A customer slipped on spilled oil. The store was negligent.", "Elm v. Oak (fictional)"),
    Case("theft", _THEFT, "甲盗窃案（虚构）", {"date": "2021-05-01"}),
]

if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        model = save_toy_model(Path(scratch), CASES, 8)
        with CaseIndex.open(sys.argv[1], create=True, model=model) as index:
            index.add([*CASES, Case("removed", "The cheque was dishonoured.")])
            index.remove(["removed"])
