"""Logs confusion matrices. `counts[actual][predicted]` is a number of examples; call `.tolist()` on an array."""

from collections.abc import Sequence
from typing import Any

Counts = Sequence[Sequence[float]]


def _metadata(classes: Sequence[str]) -> dict[str, Any]:
    return {"plugin_data": {"plugin_name": "confusion_matrix", "content": "\n".join(classes).encode()}}


def add_matrix(writer: Any, tag: str, counts: Counts, classes: Sequence[str], step: int) -> None:  # noqa: ANN401
    """Logs to a SummaryWriter of PyTorch or tensorboardX. Each has its own protobuf classes, and both take dicts."""
    tensor = {
        "dtype": "DT_DOUBLE",
        "tensor_shape": {"dim": [{"size": len(counts)}, {"size": len(counts[0])}]},
        "double_val": [count for row in counts for count in row],
    }
    writer.file_writer.add_summary({"value": [{"tag": tag, "tensor": tensor, "metadata": _metadata(classes)}]}, step)


def write_matrix(tag: str, counts: Counts, classes: Sequence[str], step: int) -> None:
    """Logs to TensorFlow's default summary writer. `counts` may also be a tensor."""
    import tensorflow as tf  # type: ignore[import]  # noqa: PLC0415

    tf.summary.write(tag, counts, step, metadata=tf.compat.v1.SummaryMetadata(**_metadata(classes)))
