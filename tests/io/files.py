"""Small files written for the readers' tests, and ways to compare networks."""

import io
import zipfile

import netloupe as nl
from netloupe.io import Upload

LINKS = [
    ("Ann", "Bob", 1.5),
    ("Bob", "Zoë", 1200.25),
    ("Zoë", "Dan Lee", 3.0),
    ("Dan Lee", "Ann", 2.0),
    ("Ann", "Zoë", 4.0),
    ("Eve", "Bob", 7.0),
]


def upload(content, name="file.csv"):
    return Upload(name, content.encode() if isinstance(content, str) else content)


def read(content, name="file.csv", **options):
    return nl.read(upload(content, name), **options)


def receipt(content, name="file.csv", **options):
    return nl.io.read_with_receipt(upload(content, name), **options)[1]


def weights(network):
    """Each link's weight, by its ends' names: in order if directed, sorted if not."""
    sources, targets, values = network.links()
    ends = zip(network.names[sources], network.names[targets], strict=True)
    keys = [pair if network.directed else tuple(sorted(pair)) for pair in ends]
    return dict(zip(keys, values.tolist(), strict=True))


def undirected(links):
    return {tuple(sorted(link[:2])): link[2] if len(link) > 2 else 1.0 for link in links}


def table(separator=",", header=("source", "target", "weight"), number=str, name=str):
    rows = [(name(source), name(target), number(weight)) for source, target, weight in LINKS]
    return "".join(separator.join(row) + "\n" for row in [*([header] if header else []), *rows])


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return content.getvalue()


def saved(save):
    """The bytes that `save` writes to a stream."""
    content = io.BytesIO()
    save(content)
    return content.getvalue()


def workbook(**sheets):
    import openpyxl

    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book.save)
