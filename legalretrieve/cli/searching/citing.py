"""`legalretrieve citing`."""

import click

from legalretrieve.cli.options import index_option, json_option
from legalretrieve.cli.output import note, print_json, print_lines, printable
from legalretrieve.presentation.wording import Wording
from legalretrieve_indexer import CaseIndex, Citing
from legalretrieve_indexer.search.references import reference_in
from legalretrieve_reranker.errors import Error


@click.command()
@click.argument("id")
@index_option
@json_option
def citing(id: str, where: str, as_json: bool) -> None:
    """List the stored cases that cite case ID by its number or citation, newest first.

    ID may also be that number or citation. Each line has a citing case's id, its name, its treatment of ID
    and the citing sentence.
    """
    with CaseIndex.open(where) as index:
        id = id if id in index else _with_number(index, id)
        cases = index.citing(id)
        [hit] = index.hits([id]).hits
        # The appeal that set it aside need not cite it.
        for warning in Wording("en").warnings(hit):
            note(warning)
        if not index.details(id).keys:
            note("This case has no known number or citation by which another could cite it.")
        elif not cases:
            note("No stored case cites it.")
    if as_json:
        print_json({"cases": cases})
    elif cases:
        print_lines(map(_line, cases))
        if any(case.treatment for case in cases):
            note(Wording("en")("treatment.caveat"))


def _with_number(index: CaseIndex, typed: str) -> str:
    """The id of the one case that has this number or citation."""
    hits = index.search(typed, explain=False).hits if reference_in(typed) else []
    ids = [hit.id for hit in hits if hit.matched_by == "number"]
    if len(ids) > 1:
        raise Error(f"{len(ids)} cases have that number; give one's id: {', '.join(map(repr, ids))}")
    return ids[0] if ids else typed


def _line(case: Citing) -> str:
    words, sentence = Wording(case.details.language), case.sentence
    quoted = f"[{words.attribution(sentence)}] {sentence.text}" if sentence else ""
    columns = case.id, words.cited(case), words.treatment(case), " ".join(quoted.split())
    return "\t".join(map(printable, columns))
