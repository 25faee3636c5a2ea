"""From data and an encoder to a whole model folder that uses it."""

import json
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

import torch

from legalretrieve_reranker.encoders.transformer.pin import Pin, head_paths
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.bundle import Bundle
from legalretrieve_reranker.model.parameters import LanguageParameters
from legalretrieve_reranker.text.analysis import LANGUAGE_NAMES
from legalretrieve_training.data.labelled import Pair
from legalretrieve_training.data.rationales import with_rationales
from legalretrieve_training.encoder_adapters.calibration import inherit_heads
from legalretrieve_training.encoder_adapters.maps import fit_maps
from legalretrieve_training.encoder_adapters.sample import Sample, draw_sample
from legalretrieve_training.loop import Run
from legalretrieve_training.recipe import FEWEST_JUDGMENTS, METRICS, Counts, as_stored, own_judgments
from legalretrieve_training.stages.extraction import train_extraction
from legalretrieve_training.stages.pair_head import fit_alignment_limit


@dataclass(frozen=True)
class Settings:
    encoder: Pin
    languages: tuple[str, ...]
    sentences: int  # from each source


def train_heads(
    base: Bundle,
    data: Path,
    pairs: Sequence[Pair],
    out: Path,
    settings: Settings,
    device: torch.device,
    run: Run,
) -> dict[str, Counts]:
    """Only the encoder runs on `device`. Heads that `base` has for it in other languages are kept."""
    own = own_judgments(data, run)
    trained, counts = {}, {}
    for language in settings.languages:
        if not (base.folder / f"{language}.json").exists():
            run.report(f"{language}: not trained, as the model does not know {LANGUAGE_NAMES[language]}")
            continue
        small = LanguageParameters.load_small(base.folder, language)
        ours = [pair for pair in with_rationales(pairs) if pair.a.analysis.language == language]
        random = run.random(f"{language} heads")
        sample = draw_sample(small, language, data, own, ours, settings.sentences, random)
        if len(sample.cases) < FEWEST_JUDGMENTS:
            run.report(f"{language}: not trained, as the sample has only {len(sample.cases)} cases")
            continue
        parameters = trained[language] = deepcopy(small)
        parameters.forget_labels()
        adapter = parameters.use_transformer(settings.encoder, device)
        fit_maps(adapter, small.encoder, [case.analysis for case in sample.cases], run)
        counts[language] = _train(parameters, small, sample, ours, run)
    if not trained:
        raise Error(f"too few cases: put at least {FEWEST_JUDGMENTS} judgments in {data / 'judgments'}")

    base.copy_to(out)
    if base.encoder != settings.encoder:
        for path in head_paths(out):
            path.unlink()
    for language, parameters in trained.items():
        parameters.save(out, language)
        metrics = counts[language] | {"seed": run.seed}
        (out / f"heads-{language}-{METRICS}").write_text(json.dumps(metrics, indent=2) + "\n", "utf-8")
    settings.encoder.write(out)
    return counts


def _train(
    parameters: LanguageParameters, small: LanguageParameters, sample: Sample, pairs: list[Pair], run: Run
) -> Counts:
    train_extraction(parameters, pairs + sample.made_pairs, sample.case_sets, run)
    as_stored(parameters)
    inherit_heads(parameters, small, sample.cases)
    fit_alignment_limit(parameters, pairs)
    return {
        "judgments": len(sample.case_sets[0]),
        "self_made_pairs": len(sample.made_pairs),
        "tagged_cases": sum(map(len, sample.case_sets[1:])),
        "pairs_with_rationales": len(pairs),
    }
