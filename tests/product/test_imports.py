from graphlib import TopologicalSorter

import grimp

PACKAGES = ("legalretrieve", "legalretrieve_training", "legalretrieve_indexer", "legalretrieve_reranker")


def test_no_modules_import_each_other_in_a_cycle():
    """Imports inside functions and under TYPE_CHECKING count too. A `CycleError` names the modules."""
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("legalretrieve_reranker.model.model") < order.index("legalretrieve_indexer.index")
