"""Finding a case by its title, a party or its number, on every backend. All cases are invented."""

import shutil
from pathlib import Path

from legalretrieve_indexer import CaseIndex, Filters
from legalretrieve_reranker.records import Case

RENT = "The tenant paid no rent. We hold that the landlord may recover possession."
LOAN = "经审理查明，被告向原告借款五万元，到期未归还。本院认为，被告应当归还借款。"
NUMBER = "（2021）澜0102民初1234号"
CAPTION = (
    "Norah T. QUILL, individually and on behalf of all others similarly situated, Plaintiff-Appellant, "
    "v. HARROW MILLS, INC., Defendant-Appellee"
)
CASES = [
    Case("state", RENT + " One.", "Commonwealth v. Tarrow", {"citations": ["901 F.3d 4410"]}),
    Case("matter", RENT + " Two.", "In re Irvane", {"number": "No. 5"}),
    Case("long", RENT + " Three.", CAPTION),
    Case("headed", f"Court of Appeals\nAda WEXLEY, Appellant,\nv.\nBram O'DUNN, Appellee.\n{RENT}"),
    Case("marks", RENT + " Four.", "U.S. v. O’Varney (In re Pell & Sons)", {"number": "No. 21-0412"}),
    Case("insurer", RENT + " Five.", "Dray v. Acme Insurance Co.", {"number": "No. 21-0412"}),
    Case(
        "citing", "In Commonwealth v. Tarrow we followed In re Irvane. See Wexley v. O'Dunn. Insurance. " * 3
    ),
    Case(
        "loan", LOAN, "覃翯诉澜江 远帆贸易有限公司民间借贷纠纷案", {"number": NUMBER, "cause": "民间借贷纠纷"}
    ),
    Case("joined", LOAN + "另查。", "丙诉丁保证、民间借贷、担保纠纷案"),
    Case("untitled", f"宋登林诉岑晚保管合同纠纷案\n{LOAN}"),
    Case("witness", f"证人覃翯、宋登林称，见过{NUMBER}民间借贷判决。{LOAN}", "甲诉乙案"),
]
BY_TITLE = {
    "state": [
        "Commonwealth v. Tarrow",
        "commonwealth vs tarrow",
        "Tarrow",
        "Commonwealth of Aldera v. Jo Tarrow",
    ],
    "matter": ["In re Irvane", "in re: IRVANE.", "find Irvane"],
    "long": [CAPTION, "Quill v Harrow Mills", "Norah Quill", "harrow mills"],
    "headed": ["Wexley v. O'Dunn", "wexley v odunn", "Ada Wexley"],
    "marks": ["United States v. OVarney", "us v o'varney", "In re Pell & Sons"],
    "loan": [
        "覃翯诉澜江远帆贸易有限公司民间借贷纠纷案",
        "《覃翯诉远帆公司案》",
        "覃翯",
        "请查澜江远帆贸易有限公司",
    ],
    "untitled": ["宋登林诉岑晚保管合同纠纷案", "宋登林诉岑晚", "宋登林"],
}
BY_NUMBER = {
    "state": ["Tarrow 901 F.3d 4410", "please find 901 f3d 4410", "901 F.3d 4410 (Tarrow)"],
    "matter": ["No. 5", "Irvane, No. 5"],
    "loan": [NUMBER, f"请查{NUMBER}", f"覃翯 {NUMBER}", f"{NUMBER}覃翯案的判决书"],
}


def found(results):
    return [(hit.id, hit.matched_by) for hit in results.hits]


def codes(results):
    return [notice.code for notice in results.notices]


def test_a_title_or_a_party_finds_its_case_first_and_is_not_padded(index):
    index.add(CASES)
    for id, queries in BY_TITLE.items():
        for query in queries:
            results = index.search(query)
            assert found(results)[:1] == [(id, "title")], query
            assert {hit.matched_by for hit in results.hits[1:]} <= {"phrase"}, query
            assert (codes(results)[0], results.causes) == ("found_by_title", [])
    assert found(index.search("Commonwealth v. Tarrow")) == [("state", "title"), ("citing", "phrase")]
    assert found(index.search("Commonwealth v. Tarrow", k=1, depth=1)) == [("state", "title")]
    assert ("state", "title") not in found(index.search("Tarrow", filters=Filters(excluded="One.")))


def test_a_number_among_other_words_finds_only_its_case(index):
    index.add(CASES)
    for id, queries in BY_NUMBER.items():
        for query in queries:
            assert found(index.search(query)) == [(id, "number")], query
    assert found(index.search("Dray No. 21-0412")) == [("insurer", "number"), ("marks", "number")]
    assert found(index.search("O'Varney No. 21-0412"))[0] == ("marks", "number")
    for query in "（2021）澜0102民初9号", "请查（2021）澜0102民初9号", "Nobody, 901 F.3d 4411", "No. 99-1234":
        results = index.search(query)
        assert (results.hits, codes(results)) == ([], ["nothing_similar", "number_not_stored"]), query
    assert found(index.search("Tarrow 901 F.3d 4411")) == [("state", "title")]


def test_facts_and_topics_name_no_case(index):
    index.add(CASES)
    for query in [
        f"{RENT} The landlord relies on Commonwealth v. Tarrow, 901 F.3d 4410.",
        "My landlord kept the whole deposit, as in Commonwealth v. Tarrow",
        f"{LOAN}参照{NUMBER}判决。",
        "the tenant of flat no. 5 paid no rent",
        "the tenant had no 4wd",
        "insurance",
        "民间借贷",
    ]:
        hits = index.search(query).hits
        assert hits, query
        assert {hit.matched_by for hit in hits} <= {"phrase", "similarity"}, query


def test_every_case_with_a_phrase_comes_first_however_shallow_the_search(index):
    decoys = [Case(f"decoy{count}", "Kalu Ramsey met Ram. " * count) for count in range(1, 9)]
    holders = [Case(f"en{count}", "Kalu Ram was present. " + RENT * count) for count in (1, 2)]
    # The name is cut into other words here than it is alone.
    index.add([*decoys, *holders, Case("zh", "被告人在研究生命起源。"), Case("other", LOAN)])
    assert sorted(found(index.search("Kalu Ram", k=2, depth=2))) == [("en1", "phrase"), ("en2", "phrase")]
    assert found(index.search("究生", k=1, depth=1)) == [("zh", "phrase")]


def test_a_released_index_has_look_up_without_a_reindex(tmp_path):
    with CaseIndex.open(shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "old")) as index:
        assert found(index.search("ash v birch")) == [("rent", "title")]
        assert found(index.search("乙借款案")) == [("loan", "title")]
        assert index.search("请查（2021）云0199刑初12号").hits[0].matched_by == "number"
