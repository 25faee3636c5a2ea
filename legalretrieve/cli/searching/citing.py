"""`legalretrieve citing`."""

import click

from legalretrieve.cli.options import index_option, json_option
from legalretrieve.cli.output import note, print_json, print_lines, printable
from legalretrieve.presentation.wording import Wording
from legalretrieve_indexer import CaseIndex, Citing
from legalretrieve_indexer.search.references import reference_in
from legalretrieve_indexer.search.titles import name_in
from legalretrieve_reranker.errors import Error


@click.command()
@click.argument("id")
@index_option
@json_option
def citing(id: str, where: str, as_json: bool) -> None:
    """List the stored cases that cite case ID by its number or citation, newest first.

    ID may also be that number or citation, or the case's name. Each line has a citing case's id, its name,
    its treatment of ID and the citing sentence.
    """
    with CaseIndex.open(where) as index:
        id = id if id in index else _looked_up(index, id)
        cases = index.citing(id)
        [hit] = index.hits([id]).hits
        details = index.details(id)
    words = Wording("en" if as_json else details.language)
    # The appeal that set it aside need not cite it.
    for warning in words.warnings(hit):
        note(warning)
    if not cases:
        note(words("terminal.not_cited" if details.keys else "terminal.not_citable"))
    if as_json:
        print_json({"cases": cases})
    elif cases:
        print_lines(map(_line, cases))
        if any(case.treatment for case in cases):
            note(words("treatment.caveat"))


def _looked_up(index: CaseIndex, typed: str) -> str:
    """Return the id of the one case that has this number, citation or name."""
    is_name = reference_in(typed) or ((name := name_in(typed)) and name.is_caption)
    hits = index.search(typed, explain=False).hits if is_name else []
    ids = [hit.id for hit in hits if hit.matched_by in ("number", "title")]
    if len(ids) > 1:
        raise Error(f"{len(ids)} cases have that number or name; give one's id: {', '.join(map(repr, ids))}")
    return ids[0] if ids else typed


def _line(case: Citing) -> str:
    words, sentence = Wording(case.details.language), case.sentence
    quoted = f"[{words.attribution(sentence)}] {sentence.text}" if sentence else ""
    columns = case.id, words.cited(case), words.treatment(case), " ".join(quoted.split())
    return "\t".join(map(printable, columns))
