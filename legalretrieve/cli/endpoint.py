"""`legalretrieve endpoint`: register the service with a cluster as its reranker."""

import json
import os

import click

from legalretrieve.cli.output import note, print_lines
from legalretrieve.service.callers import elasticsearch, opensearch
from legalretrieve.service.callers.target import Target
from legalretrieve.service.tokens import TOKEN_VARIABLE


@click.command()
@click.argument("service_url")
@click.option("--engine", type=click.Choice(["elasticsearch", "opensearch"]), default="elasticsearch")
@click.option(
    "--name", default="legalretrieve", help="The inference id or search pipeline that queries name."
)
@click.option("--field", help="For OpenSearch: the field that holds the text to rerank by.")
@click.option("--install", "cluster", metavar="CLUSTER_URL", help="Create or update it there.")
@click.option("--allow-private", is_flag=True, help="Let all OpenSearch's connectors call private addresses.")
def endpoint(
    service_url: str, engine: str, name: str, field: str | None, cluster: str | None, allow_private: bool
) -> None:
    """Make the service a reranker for OpenSearch, or for Elasticsearch with Elastic's paid licence.

    SERVICE_URL is the address of `legalretrieve serve` as the cluster sees it. This prints what to send to
    the cluster. With --install it sends that itself, with the token in LEGALRETRIEVE_TOKEN.
    """
    if engine == "elasticsearch" and (field or allow_private):
        raise click.UsageError("--field and --allow-private need --engine opensearch")
    if engine == "opensearch" and not field:
        raise click.UsageError("--engine opensearch needs --field, the field that holds the text")
    # Both engines insist on a key, even for a service that asks for none.
    token = (os.environ.get(TOKEN_VARIABLE) or "no-token") if cluster else f"<{TOKEN_VARIABLE}>"
    target = Target(service_url, name, token)
    if field and cluster:
        earlier = opensearch.install(cluster, target, field, allow_private)
        note(f"{'Updated' if earlier else 'Created'} the search pipeline {name}.")
        if earlier:
            note(f"Its earlier model, {earlier}, is kept. Delete it unless another pipeline uses it.")
    elif field:
        print_lines(opensearch.console_lines(target, field))
        note("Fill in the token and the ids, and send these to OpenSearch in turn.")
    elif cluster:
        updated = elasticsearch.install(cluster, target)
        note(f"{'Updated' if updated else 'Created'} the inference endpoint {name}.")
    else:
        print_lines([json.dumps(elasticsearch.definition(target), indent=2)])
        note(f"Fill in the token, and send this to Elasticsearch with PUT _inference/rerank/{name}")
