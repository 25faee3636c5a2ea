"""The model of a generation on a cluster, as files on this machine."""

import shutil
import weakref
from pathlib import Path
from tempfile import mkdtemp
from typing import TYPE_CHECKING

from legalretrieve_indexer.backends.base import DamagedError, holds_model
from legalretrieve_indexer.backends.cluster.connection import Connection
from legalretrieve_indexer.backends.cluster.failures import RefusedError
from legalretrieve_indexer.backends.cluster.layout import Layout, current_layout, download_model
from legalretrieve_reranker.errors import Error
from legalretrieve_reranker.model.bundle import SHIPPED

if TYPE_CHECKING:
    from legalretrieve_reranker.model.model import Model


class ModelFiles:
    """The models that an open index has downloaded. The files are deleted with this object."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._loaded: Model | None = None

    def folder(self, layout: Layout) -> Path:
        """Return the shipped model's folder if the model is the same, or else download it."""
        return SHIPPED if holds_model(SHIPPED, layout.generation) else self.downloaded(layout)

    def loaded(self, layout: Layout) -> "Model":
        """Load the model, which only a document that was edited on the cluster needs."""
        from legalretrieve_reranker.model.model import Model

        model = self._loaded
        if model is None or model.bundle.digest != layout.model:
            model = self._loaded = Model(self.folder(layout), "cpu")
        return model

    def downloaded(self, layout: Layout) -> Path:
        try:
            folder = Path(mkdtemp(prefix="legalretrieve-model-"))
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            download_model(self._connection, layout, folder)
        except OSError as cause:
            raise Error(f"cannot keep the index's model in the temporary folder: {cause.strerror}") from cause
        except RefusedError as error:
            # The model goes with its generation. If that is still current, only the model is lost.
            if error.kind != "index_not_found_exception" or current_layout(self._connection) != layout:
                raise
        if not holds_model(folder, layout.generation):
            raise DamagedError(f"the model in {layout.model_index}")
        return folder
