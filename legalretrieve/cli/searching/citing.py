"""`legalretrieve citing`."""

import click

from legalretrieve.cli.options import index_option, json_option
from legalretrieve.cli.output import note, print_json, print_lines, printable
from legalretrieve.presentation.wording import Wording
from legalretrieve_indexer import CaseIndex, Citing


@click.command()
@click.argument("id")
@index_option
@json_option
def citing(id: str, where: str, as_json: bool) -> None:
    """List the stored cases that cite case ID by its number or citation, newest first.

    Each line has its id, its name, its treatment of ID and the citing sentence.
    """
    with CaseIndex.open(where) as index:
        cases = index.citing(id)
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


def _line(case: Citing) -> str:
    words, sentence = Wording(case.details.language), case.sentence
    quoted = f"[{words.attribution(sentence)}] {sentence.text}" if sentence else ""
    columns = case.id, words.cited(case), words.treatment(case), " ".join(quoted.split())
    return "\t".join(map(printable, columns))
