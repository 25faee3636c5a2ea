"""The reader of Parquet files."""

from collections.abc import Iterator
from itertools import chain

from legalretrieve_indexer.readers.source import MAX_FILE_BYTES, Row, Source
from legalretrieve_indexer.readers.tables.cells import plain
from legalretrieve_indexer.readers.tables.columns import Columns, no_text_column
from legalretrieve_reranker.errors import Error, require_extra
from legalretrieve_reranker.notices import Notice

MAX_ROW_GROUP_BYTES = 8 * MAX_FILE_BYTES


def read_parquet(source: Source, columns: Columns) -> Iterator[Row]:
    require_extra("parquet", "reading Parquet", "pyarrow")
    from pyarrow.parquet import ParquetFile

    with source.open() as file, ParquetFile(file) as table:
        if not columns.plan(tuple(names := table.schema_arrow.names)).recognised and "casebody" not in names:
            raise no_text_column(names)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        if any(group.total_byte_size > MAX_ROW_GROUP_BYTES for group in groups):
            raise Error(Notice("row_group_too_large", limit=MAX_ROW_GROUP_BYTES))
        batches = table.iter_batches(batch_size=64, use_threads=False)
        for number, values in enumerate(chain.from_iterable(batch.to_pylist() for batch in batches), 1):
            yield Row(plain(values), Notice("row", number=number))
