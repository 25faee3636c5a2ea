"""Index 1,000 files of every format, some of them damaged, and then index them again.

    python benchmarks/mixed_files.py DATA

DATA holds the public sets `formats`, `spc` and `us-cases`. Exits with 1 on a traceback, on a file that is
neither indexed nor named, on a sound file whose words changed, or if the second run changes anything.
"""

import csv
import html
import json
import random
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet

from legalretrieve import CaseIndex, read_cases

FILES = 1000
DAMAGED = 100
KINDS = ["txt", "gbk.txt", "utf16.txt", "html", "doc", "docx", "xml", "json", "jsonl", "csv", "tsv", "xlsx"]
KINDS += ["parquet", "zip"]


def save(path: Path, kind: str, text: str) -> None:
    row = {"案号": path.name, "裁判日期": "2020/3/4", "全文": text}
    escaped = [html.escape(line) for line in text.splitlines()]
    paragraphs = "".join(f"<p>{line}</p>" for line in escaped)
    if kind.endswith("txt"):
        path.write_bytes(text.encode({"gbk.txt": "gb18030", "utf16.txt": "utf-16"}.get(kind, "utf-8")))
    elif kind in ("html", "doc"):
        path.write_bytes(f"<html><nav>Home</nav>{paragraphs}<footer>Terms</footer></html>".encode())
    elif kind == "xml":
        path.write_bytes(f"<akomaNtoso><judgment>{paragraphs}</judgment></akomaNtoso>".encode())
    elif kind in ("json", "jsonl"):
        path.write_bytes(json.dumps(row, ensure_ascii=False).encode())
    elif kind in ("csv", "tsv"):
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            csv.writer(file, delimiter="," if kind == "csv" else "\t").writerows([row, row.values()])
    elif kind == "xlsx":
        workbook = openpyxl.Workbook()
        cells = [text[start : start + 30_000] for start in range(0, len(text), 30_000)]
        workbook.active.append(["案号", *(f"全文{at + 1}" for at in range(len(cells)))])
        workbook.active.append([path.name, *cells])
        workbook.save(path)
    elif kind == "parquet":
        pyarrow.parquet.write_table(pyarrow.Table.from_pylist([row]), path)
    else:
        body = "".join(f"<p><r><t>{line}</t></r></p>" for line in escaped)
        member = (
            ("word/document.xml", f"<document>{body}</document>") if kind == "docx" else ("判决.txt", text)
        )
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(*member)


def make_files(data: Path, folder: Path) -> dict[Path, str]:
    """The text of each file that was written from one."""
    rng = random.Random(0)
    real = sorted((data / "formats").glob("*/*"))
    for path in real:
        (folder / path.name).write_bytes(path.read_bytes())
    texts = [case.text for case in read_cases(data / "spc")]
    texts += [case.text for case in islice(read_cases(data / "us-cases"), 150)]
    written = {}
    for at, (kind, text) in enumerate(zip(cycle(KINDS), rng.sample(texts, FILES - DAMAGED - len(real)))):
        save(path := folder / f"{at:03}.{kind}", kind, text)
        written[path] = text
    victims = [path for path in real if path.stat().st_size < 2 << 20] + list(written)[: 2 * len(KINDS)]
    for at, path in enumerate(islice(cycle(victims), DAMAGED)):
        content = bytearray(path.read_bytes())
        if rng.random() < 0.5:
            del content[rng.randrange(len(content)) :]
        for _ in range(10 if content else 0):
            content[rng.randrange(len(content))] = rng.randrange(256)
        (folder / f"damaged-{at:03}{path.suffix}").write_bytes(content)
    return written


def index(folder: Path, where: Path) -> subprocess.CompletedProcess[str]:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "legalretrieve.cli", "index", str(folder), "--index", str(where)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"{done.stdout.partition('.')[0]}: {seconds:.0f} CPU-seconds, {after.ru_maxrss >> 10} MB at most")
    return done


def main(data: Path) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        folder, where = Path(scratch).resolve() / "files", Path(scratch) / "cases.idx"
        folder.mkdir()
        written = make_files(data, folder)
        first, second = index(folder, where), index(folder, where)
        with CaseIndex.open(where) as opened:
            sources = {case.metadata["source"]: case.text for case in opened.cases()}
        faults = Counter[str]()
        for path in sorted(folder.iterdir()):
            texts = [text for source, text in sources.items() if source.startswith(str(path))]
            faults["unaccounted for"] += not texts and path.name not in first.stderr
            if path in written:
                faults["misread"] += ["".join(text.split()) for text in texts] != [
                    "".join(written[path].split())
                ]
    lines = first.stderr.splitlines()
    faults["stray lines"] = sum(not line.startswith(("Skipped: ", "Note: ")) for line in lines)
    faults["changed by the second run"] += not second.stdout.startswith("0 added, 0 replaced")
    print(
        f"{FILES:,} files, {DAMAGED} of them damaged:", ", ".join(f"{n} {name}" for name, n in faults.items())
    )
    return int(faults.total() > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])) if len(sys.argv) == 2 else __doc__)
