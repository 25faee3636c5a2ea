"""Score the chain out of fold: every stage is trained afresh without the cases that it is scored on."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from legalretrieve_reranker.generation.matcher import verdict_probabilities
from legalretrieve_training.data.labelled import Pair
from legalretrieve_training.evaluation.pair_scores import Prediction
from legalretrieve_training.generation.stages import Trainer, fit_matcher, matcher_row
from legalretrieve_training.pairs import folds

# Both are below a half, where F1 is at its best.
RATIONALE_FROM, ALIGNED_FROM = 0.45, 0.3
WHOLE = "the whole chain"
# What the matcher reads, as in the paper's ablation.
ABLATIONS = {
    "charges": ["charges"],
    "rationales": ["rationales"],
    "explanations": ["explanations"],
    "charges and rationales": ["charges", "rationales"],
}


def out_of_fold(
    trainer: Trainer, pairs: Sequence[Pair], count: int, ablation: bool, report: Callable[[str], object]
) -> dict[str, list[Prediction]]:
    """Return each pair's prediction by the whole chain, and with `ablation` by matchers that read less."""
    assigned = folds(pairs, count, trainer.seed)
    variants: dict[str, list[str] | None] = {WHOLE: None, **(ABLATIONS if ablation else {})}
    found: defaultdict[str, dict[Pair, Prediction]] = defaultdict(dict)
    for fold in range(count):
        report(f"fold {fold + 1} of {count}")
        taught = [pair for pair, own in zip(pairs, assigned, strict=True) if own != fold]
        chain, drafts = trainer.first_stages(taught)
        matchers = {name: fit_matcher(taught, drafts, inputs) for name, inputs in variants.items()}
        extract = trainer.extractor(chain)
        for pair in (pair for pair, own in zip(pairs, assigned, strict=True) if own == fold):
            a, b = extract(pair.a), extract(pair.b)
            draft = chain.draft(a, b)
            aligned = {cell for cell, probability in draft.alignments.items() if probability >= ALIGNED_FROM}
            for name, inputs in variants.items():
                probabilities = verdict_probabilities(matchers[name], matcher_row(draft, inputs))
                rationales = a.rationales >= RATIONALE_FROM, b.rationales >= RATIONALE_FROM
                found[name][pair] = Prediction(
                    int(probabilities.argmax()), float(probabilities[-1]), *rationales, aligned
                )
    return {name: [own[pair] for pair in pairs] for name, own in found.items()}
