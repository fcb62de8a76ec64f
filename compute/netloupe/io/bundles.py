"""Several files in one zip archive."""

import zipfile
from collections.abc import Mapping
from io import BytesIO

from netloupe.io.frames import csv_bytes
from netloupe.io.writing import network_bytes, node_table
from netloupe.network import NetworkLike
from netloupe.progress import Progress, silent, within

PIECE_BYTES = 1 << 22


def zip_bytes(files: Mapping[str, bytes], *, progress: Progress = silent) -> bytes:
    """The same files give the same bytes, whenever they are packed."""
    packed, done, total = BytesIO(), 0, sum(map(len, files.values()))
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            # A member opened by name is dated 1980.
            with archive.open(name, "w") as member:
                for start in range(0, len(content), PIECE_BYTES):
                    progress(done / total, "Compressing")
                    done += member.write(content[start : start + PIECE_BYTES])
    return packed.getvalue()


def tables_bytes(graph: NetworkLike, *, progress: Progress = silent) -> bytes:
    """A zip archive of links.csv and nodes.csv: CSV that keeps the nodes' attributes."""
    links = network_bytes(graph, "csv", progress=within(progress, 0, 0.6))
    files = {"links.csv": links, "nodes.csv": csv_bytes(node_table(graph))}
    return zip_bytes(files, progress=within(progress, 0.6, 1))
