"""`legalretrieve remove`."""

import click

from legalretrieve.cli.options import index_option
from legalretrieve.cli.output import counted, print_lines
from legalretrieve_indexer import CaseIndex
from legalretrieve_reranker.errors import Error


@click.command()
@click.argument("names", metavar="ID|PATH...", nargs=-1, required=True)
@index_option
def remove(names: tuple[str, ...], where: str) -> None:
    """Remove cases by id, or all that came from a file or folder, and wipe their texts from an index folder.

    The files themselves are left alone. Unknown names are listed, and the exit status is then 1.
    """
    with CaseIndex.open(where) as index:
        found = {name: [name] if not name or name in index else index.ids_from(name) for name in names}
        unknown = [name for name, ids in found.items() if not (name and ids)]
        # An unknown name still sets off the wipe, which an earlier run may not have finished.
        removed = index.remove([id for name, ids in found.items() for id in ids or [name]])
        print_lines([f"{counted(removed, 'case')} removed."])
    if unknown:
        raise Error(f"not in the index: {', '.join(map(repr, unknown))}")
