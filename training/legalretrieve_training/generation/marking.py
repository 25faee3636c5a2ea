"""Stage one's part in the chain: mark each pair's rationales as `compare` will."""

from collections.abc import Sequence

from legalretrieve_reranker.features.profile import Profile
from legalretrieve_reranker.features.tagger import Tagger
from legalretrieve_reranker.generation.inputs import marked
from legalretrieve_reranker.model.model import Model
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.scoring.affinity import Projection
from legalretrieve_training.data.labelled import Tagged
from legalretrieve_training.generation.examples import Example
from legalretrieve_training.loop import Run
from legalretrieve_training.stages.extraction import train_extraction


def mark(model: Model, examples: Sequence[Example]) -> None:
    profiles: dict[Tagged, Profile] = {}
    for example in examples:
        a, b = example.pair.a, example.pair.b
        for case in (a, b):
            if case not in profiles:
                [profiles[case]] = model.profiles([case.analysis])
        [found] = model.match(profiles[a], [profiles[b]])
        example.a, example.b = marked(model.explain(found, a.text, b.text))


def retrain(parameters: LanguageParameters, examples: Sequence[Example], run: Run) -> None:
    """Start the tagger and the affinity afresh, so that they know no case outside `examples`."""
    run.random("new tagger")
    dimensions = parameters.projection.hidden.in_features
    parameters.tagger, parameters.projection = Tagger(dimensions), Projection(dimensions)
    train_extraction(parameters, [example.pair for example in examples], [], run)
