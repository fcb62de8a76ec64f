"""Matrix Market files, read by SciPy."""

import re
from io import BytesIO

import numpy as np
from scipy import sparse

from netloupe.errors import InputError
from netloupe.io.account import Account
from netloupe.io.formats import MATRIX_MARKET_BANNER
from netloupe.io.limits import check_limit, reading_as
from netloupe.io.links import Links
from netloupe.io.matrices import array_links
from netloupe.io.options import ReadOptions


def read_matrix_market(text: str, options: ReadOptions) -> Links:
    """Repair the banner and the size line, which SciPy insists on, and let it read the entries."""
    from scipy.io import mmread

    banner = MATRIX_MARKET_BANNER.match(text)
    words = banner[1].lower().split() if banner else []
    symmetric = "symmetric" in words or "hermitian" in words
    body = re.sub(r"(?m)^[ \t]*[%#][^\n]*\n?", "", text).strip() + "\n"
    first, _, rest = body.partition("\n")
    account = Account()
    with reading_as("Matrix Market file"):
        if "array" in words:
            rows, columns = map(int, first.split())
            if rows * columns > 2 * len(rest):
                raise ValueError(f"it declares {rows:,} × {columns:,} entries, and has fewer")
            head = f"array real {'symmetric' if symmetric else 'general'}\n{first}"
        else:
            if "complex" in words:
                raise InputError("The matrix holds complex numbers, which can't be weights.")
            rest = re.sub(r"\n\s*\n", "\n", rest).lstrip()
            size = _declared_size(first, rest, account)
            if size is None:
                rest = f"{first}\n{rest}"
                size = (np.iinfo(np.int32).max,) * 2
            check_limit(rest.count("\n"), "links")
            field = "real" if len(rest[: rest.find("\n")].split()) > 2 else "pattern"
            head = f"coordinate {field} general\n{size[0]} {size[1]} {rest.count(chr(10))}"
        matrix = mmread(BytesIO(f"%%MatrixMarket matrix {head}\n{rest}".encode()), spmatrix=False)
        if matrix.shape[0] == np.iinfo(np.int32).max:
            largest = int(max(matrix.row.max(), matrix.col.max())) + 1
            matrix = sparse.coo_array((matrix.data, matrix.coords), (largest, largest))
    links = array_links(matrix, options, account)
    links.directed = False if symmetric else links.directed
    return links


def _declared_size(first: str, rest: str, account: Account) -> tuple[int, int] | None:
    """Rows and columns, if the first line gives the size and is not the first entry."""
    words, count = first.split(), rest.count("\n")
    if len(words) == 3 and all(word.isdecimal() for word in words):
        rows, columns, entries = map(int, words)
        sample = [line.split() for line in rest[:20_000].split("\n")[:-1]]
        inside = all(int(entry[0]) <= rows and int(entry[1]) <= columns for entry in sample)
        # Some files count only one triangle of the entries that they list.
        if inside and (entries == count or (rows == columns and entries < count)):
            check_limit(max(rows, columns), "nodes")
            return rows, columns
        if not sample or len(sample[0]) == 2 or (inside and (rows == columns or entries > count)):
            check_limit(max(rows, columns), "nodes")
            check_limit(entries, "links")
            raise ValueError(f"it declares {entries:,} entries in {rows:,} × {columns:,}, and has {count:,}")
    account.notes.append("The file has no size line, so the largest index gives the size.")
    return None
