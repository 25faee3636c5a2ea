"""Rerank through each framework's own client, in the environment that `.ci/clients` makes.

Standard input is JSON with the service's `url` and `token`, a `query`, `texts`, and how many are `top`.
Standard output gives each client's texts and scores.
"""

import json
import os
import sys


def cohere_v2(url, token, query, texts, top):
    import cohere

    answer = cohere.ClientV2(token, base_url=url).rerank(model="any", query=query, documents=texts, top_n=top)
    return [(texts[result.index], result.relevance_score) for result in answer.results]


def langchain(url, token, query, texts, top):
    from langchain_cohere import CohereRerank
    from langchain_core.documents import Document

    ranker = CohereRerank(base_url=url, cohere_api_key=token, model="any", top_n=top)
    best = ranker.compress_documents([Document(text) for text in texts], query)
    return [(document.page_content, document.metadata["relevance_score"]) for document in best]


def llama_index_cohere(url, token, query, texts, top):
    from llama_index.postprocessor.cohere_rerank import CohereRerank

    return _by_llama_index(CohereRerank(base_url=url, api_key=token, top_n=top), query, texts)


def llama_index_tei(url, token, query, texts, top):
    from llama_index.postprocessor.tei_rerank import TextEmbeddingInference

    ranker = TextEmbeddingInference(base_url=url, auth_token=f"Bearer {token}", top_n=top)
    return _by_llama_index(ranker, query, texts)


def _by_llama_index(ranker, query, texts):
    from llama_index.core.schema import NodeWithScore, TextNode

    nodes = [NodeWithScore(node=TextNode(text=text)) for text in texts]
    return [(node.text, node.score) for node in ranker.postprocess_nodes(nodes, query_str=query)]


def haystack_cohere(url, token, query, texts, top):
    from haystack.utils import Secret
    from haystack_integrations.components.rankers.cohere import CohereRanker

    ranker = CohereRanker(api_base_url=url, api_key=Secret.from_token(token), top_k=top)
    return _by_haystack(ranker, query, texts)


def haystack_tei(url, token, query, texts, top):
    from haystack.utils import Secret
    from haystack_integrations.components.rankers.huggingface_api import HuggingFaceTEIRanker

    # A document with no content is sent as null.
    ranker = HuggingFaceTEIRanker(url=url, token=Secret.from_token(token), top_k=top)
    return _by_haystack(ranker, query, [*texts, None])


def _by_haystack(ranker, query, texts):
    from haystack import Document

    best = ranker.run(query, [Document(content=text) for text in texts])["documents"]
    return [(document.content, document.score) for document in best]


def dify(url, token, query, texts, top):
    from dify_plugin import OAICompatRerankModel

    credentials = {"endpoint_url": url, "api_key": token}
    best = OAICompatRerankModel([]).invoke("any", credentials, query, texts, top_n=top).docs
    return [(document.text, document.score) for document in best]


def stay_on_loopback(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect"):
        host = arguments[0] if event == "socket.getaddrinfo" else arguments[1][0]
        if host != "127.0.0.1":
            raise PermissionError(f"a client tried to reach {host}")


if __name__ == "__main__":
    # No key, proxy or tracing of the developer's own applies.
    os.environ.clear()
    os.environ.update(HAYSTACK_TELEMETRY_ENABLED="false", LANGSMITH_TRACING="false", HF_HUB_OFFLINE="1")
    sys.addaudithook(stay_on_loopback)
    asked = json.load(sys.stdin)
    # Dify's package patches the standard library, so it must be imported first.
    clients = dify, cohere_v2, langchain, llama_index_cohere, llama_index_tei, haystack_cohere, haystack_tei
    print(json.dumps({client.__name__: client(**asked) for client in clients}), flush=True)
