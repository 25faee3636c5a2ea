"""Tune an encoder on batches of pairs, with sentence-transformers' trainer."""

import json
import shutil
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset
from sentence_transformers import (
    DefaultBatchSampler,
    SentenceTransformer,
    SentenceTransformerTrainer,
    SentenceTransformerTrainingArguments,
)
from sentence_transformers.sentence_transformer import losses, modules
from transformers import PrinterCallback, TrainerCallback

from legalretrieve_reranker.encoders.transformer.loading import quiet_logging
from legalretrieve_reranker.encoders.transformer.pin import SENTENCE_SETTINGS, TUNED_FILES
from legalretrieve_reranker.encoders.transformer.sentences import Prompts, SentenceEncoder
from legalretrieve_reranker.model.runtime import fastest_dtype
from legalretrieve_training.loop import Run
from legalretrieve_training.transformer.pairs import TextPair

LEARNING_RATE, WARMUP_RATIO = 5e-5, 0.1
# Tokens of a text in training, where a batch is padded to its longest.
MAX_SEQUENCE_LENGTH = {"cpu": 128, "cuda": 256}
# A larger batch is passed through in pieces of this size, so its memory does not grow with it.
MINI_BATCH_SIZE = 32
REPORTS = 20  # in a run; each is also a checkpoint


class _FixedBatchSampler(DefaultBatchSampler):
    """The sampler keeps the batches as they were drawn, since each has its own hard negatives."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self._batches = [list(range(*ends)) for ends in pairwise(accumulate(sizes, initial=0))]
        self.batch_size, self.drop_last, self.generator, self.seed = max(sizes), False, None, 0

    def __iter__(self) -> Any:
        return iter(self._batches)

    def __len__(self) -> int:
        return len(self._batches)


class _Trainer(SentenceTransformerTrainer):
    def __init__(self, sampler: _FixedBatchSampler, **options: Any) -> None:
        super().__init__(**options)
        self._sampler = sampler

    def get_batch_sampler(self, *_: Any, **__: Any) -> _FixedBatchSampler:
        return self._sampler

    def add_model_card_callback(self, default_args_dict: dict[str, Any]) -> None:
        """Write no model card, which would quote the judgments."""

    def _save(self, output_dir: str | None = None, state_dict: Any = None) -> None:
        self.model.save_pretrained(str(output_dir), create_model_card=False)


class _Progress(TrainerCallback):
    def __init__(self, run: Run) -> None:
        self._run = run

    def on_log(self, args: Any, state: Any, control: Any, **given: Any) -> None:
        if loss := given["logs"].get("loss"):
            self._run.report(f"encoder: step {state.global_step} of {state.max_steps}, loss {loss:.3f}")


def tune(
    start: SentenceEncoder,
    source: Path,
    prompts: Prompts,
    batches: Sequence[Sequence[TextPair]],
    out: Path,
    run: Run,
) -> None:
    """Write to `out` the encoder in `source`, tuned so that each query picks out its passage in its batch.

    `start` is that encoder as loaded, which has shown that its files name no code. Checkpoints lie beside
    `out`, which appears only when it is whole.
    """
    device, work = start.model.device, out.with_suffix(".part")
    with quiet_logging():
        transformer = modules.Transformer(
            str(source),
            model_kwargs={"use_safetensors": True, "dtype": torch.float32, "local_files_only": True},
            max_seq_length=min(start.window, MAX_SEQUENCE_LENGTH[device.type]),
        )
        pooling = modules.Pooling(start.width, start.pooling)
        model = SentenceTransformer(modules=[transformer, pooling], device=device.type)
        # Most words are in no batch, and have to keep their places among those that are.
        transformer.auto_model.get_input_embeddings().requires_grad_(False)
        trainer = _trainer(model, prompts, batches, work, run)
        # The trainer's state is the last file of a checkpoint.
        whole = [path.parent for path in work.glob("checkpoint-*/trainer_state.json")]
        last = max(whole, key=lambda path: int(path.name.rpartition("-")[2]), default=None)
        if last:
            run.report(f"encoder: resuming after step {last.name.rpartition('-')[2]}")
        trainer.train(resume_from_checkpoint=str(last) if last else None)
        transformer.auto_model.half().save_pretrained(work)
        transformer.tokenizer.model_max_length = start.window
        transformer.tokenizer.save_pretrained(work)
    (work / SENTENCE_SETTINGS).write_text(json.dumps({"pooling_mode": start.pooling}), "utf-8")
    for path in work.iterdir():
        if path.name not in TUNED_FILES:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    work.replace(out)


def _trainer(
    model: SentenceTransformer, prompts: Prompts, batches: Sequence[Sequence[TextPair]], work: Path, run: Run
) -> _Trainer:
    on_card, every = model.device.type == "cuda", max(1, len(batches) // REPORTS)
    if not on_card:
        # Drawing dropout's masks is slow there, and so short a run cannot overfit.
        for module in model.modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = 0
    queries, passages = zip(*(pair for batch in batches for pair in batch), strict=True)
    sampler = _FixedBatchSampler([len(batch) for batch in batches])
    arguments = SentenceTransformerTrainingArguments(
        output_dir=str(work),
        num_train_epochs=1,
        per_device_train_batch_size=sampler.batch_size,
        learning_rate=LEARNING_RATE,
        warmup_steps=WARMUP_RATIO,
        prompts={"query": prompts.query, "passage": prompts.passage},
        use_cpu=not on_card,
        bf16=fastest_dtype(model.device) == torch.bfloat16,
        dataloader_pin_memory=on_card,
        seed=int(run.random("encoder").integers(1 << 31)),
        logging_steps=every,
        save_steps=every,
        save_total_limit=2,
        disable_tqdm=True,
        report_to="none",
    )
    # With several cards the trainer would wrap the model in DataParallel, which the cached loss cannot use.
    arguments._n_gpu = min(arguments.n_gpu, 1)
    loss = (
        losses.CachedMultipleNegativesRankingLoss(model, mini_batch_size=MINI_BATCH_SIZE)
        if sampler.batch_size > MINI_BATCH_SIZE
        else losses.MultipleNegativesRankingLoss(model)
    )
    dataset = Dataset.from_dict({"query": list(queries), "passage": list(passages)})
    trainer = _Trainer(
        sampler, model=model, args=arguments, train_dataset=dataset, loss=loss, callbacks=[_Progress(run)]
    )
    trainer.remove_callback(PrinterCallback)
    return trainer
