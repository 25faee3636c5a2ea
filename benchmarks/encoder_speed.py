"""Time our transformer encoding against sentence-transformers' defaults, on the same model and device.

    python benchmarks/encoder_speed.py [PATH...] [--encoder NAME | --random] [--device D] [--sentences N]

PATHs hold judgments; without them the fictional samples are used. All sentences are distinct, so that
remembering repeated ones earns nothing here.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from tokenizers import BertWordPieceTokenizer
from torch.nn import functional
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

import legalretrieve
from legalretrieve_reranker.encoders.transformer.loading import load_encoder
from legalretrieve_reranker.encoders.transformer.pin import Pin
from legalretrieve_reranker.model.runtime import choose_device
from legalretrieve_reranker.text.analysis import analyse

SAMPLES = sorted((Path(legalretrieve.__file__).parent / "samples").glob("*.jsonl"))
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SENTENCES = {"cpu": 600, "cuda": 50_000}
WARM_UP = {"cpu": 16, "cuda": 2000}
MINILM = BertConfig(vocab_size=250_037, hidden_size=384, num_attention_heads=12, intermediate_size=1536)


def distinct_sentences(paths: list[Path]) -> Iterator[str]:
    """Yield sentences in a fixed random order, and then again with a number in front."""
    texts = [case.text for case in legalretrieve.read_cases(*paths)]
    found = sorted({text[start:end] for text in texts for start, end in analyse(text).spans})
    random.Random(0).shuffle(found)
    yield from found
    yield from (f"{number}. {sentence}" for number in count(1) for sentence in found)


def random_model(folder: Path, sentences: list[str]) -> Pin:
    """Write random weights of MiniLM's shape, with a vocabulary made from the sentences."""
    folder.mkdir(exist_ok=True)
    pieces = BertWordPieceTokenizer()
    pieces.train_from_iterator(sentences, limit_alphabet=10_000, show_progress=False)
    pieces.save(str(folder / "tokenizer.json"))
    PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "tokenizer.json"), pad_token="[PAD]", model_max_length=128
    ).save_pretrained(folder)
    torch.manual_seed(0)
    BertModel(MINILM).save_pretrained(folder)
    return Pin.of(folder)


def timed(
    encode: Callable[[list[str]], torch.Tensor], warm_up: list[str], sentences: list[str]
) -> tuple[torch.Tensor, float, float]:
    """Return the vectors, the wall time and the CPU time."""
    encode(warm_up)
    clock, processor = time.perf_counter(), time.process_time()
    vectors = encode(sentences)
    return vectors, time.perf_counter() - clock, time.process_time() - processor


def main() -> None:
    from sentence_transformers import SentenceTransformer  # cuda.py imports the rest without it

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, default=SAMPLES)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--encoder", default=ENCODER, help="default: %(default)s")
    which.add_argument("--random", action="store_true", help="random weights of its shape; needs no network")
    parser.add_argument("--device", choices=["auto", "cpu", "cuda"], default="auto")
    parser.add_argument("--sentences", type=int, help=f"default: {SENTENCES}")
    options = parser.parse_args()

    device = choose_device(options.device)
    stream = distinct_sentences(options.paths)
    sentences = list(islice(stream, options.sentences or SENTENCES[device.type]))
    warm_up = list(islice(stream, WARM_UP[device.type]))
    with TemporaryDirectory() as scratch:
        if options.random:
            pin, name = random_model(Path(scratch), sentences), "RANDOM WEIGHTS in the shape of MiniLM-L12"
        else:
            pin = Pin.of(options.encoder)
            name = pin.name
        ours, theirs = load_encoder(pin, device), SentenceTransformer(str(pin.folder()), device=device.type)
        runs = {
            "sentence-transformers": timed(lambda own: torch.tensor(theirs.encode(own)), warm_up, sentences),
            "legalretrieve": timed(ours.encode, warm_up, sentences),
        }

    windows = ours.windows(sentences)
    tokens = sum(len(ids) for own in windows for ids in own)
    where = (
        torch.cuda.get_device_name() if device.type == "cuda" else f"{torch.get_num_threads()} CPU threads"
    )
    print(f"{name}, on {where}, in {ours.model.dtype}: {len(sentences):,} sentences, {tokens:,} tokens")
    for label, (_, clock, processor) in runs.items():
        rates = len(sentences) / clock, len(sentences) / processor
        print(f"  {label:22}{rates[0]:8,.0f} sentences a second{rates[1]:8,.0f} a CPU-second")
    (expected, *slow), (found, *fast) = runs.values()
    print(f"Speed-up: {slow[0] / fast[0]:.2f} by the clock, {slow[1] / fast[1]:.2f} by CPU time")
    whole = torch.tensor([len(own) == 1 for own in windows])
    cosines = functional.cosine_similarity(expected, found)[whole]
    print(f"Cosine: mean {cosines.mean():.5f}, lowest {cosines.min():.5f}")
    print(f"Left out of the cosines: {int((~whole).sum())} long sentences, which sentence-transformers cuts")


if __name__ == "__main__":
    main()
