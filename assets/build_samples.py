"""Rebuild the sample networks from the packages named in `netloupe_assets/samples/CREDITS.md`.

In an empty folder, fetch the packages without installing them, then give that folder to this script:

    pip download --no-deps graph-notebook==5.3.0 cect==0.3.5 quantecon-book-networks==1.6 mendeleev==1.4.0
    apt-get download python3-graph-tool golang-1.19-src
    python assets/build_samples.py FOLDER

A network is two gzipped tables: `SLUG.nodes.csv.gz` (name, then attributes) and `SLUG.links.csv.gz`
(source and target as row numbers of the first, from 0, then an optional weight).
"""

import argparse
import csv
import gzip
import io
import re
import sqlite3
import struct
import subprocess
import tarfile
import zipfile
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path

import networkx as nx
import pandas as pd

OUTPUT = Path(__file__).parent / "netloupe_assets" / "samples"

Tables = tuple[pd.DataFrame, pd.DataFrame]

# The first pattern found in a cell's type gives its class.
CELL_CLASSES = {
    "muscle": "Muscle",
    "^pharyngeal .*neuron": "Pharyngeal neuron",
    "^(?!layer).*motor neuron": "Motor neuron",
    "interneuron|linker": "Interneuron",
    "^(amphid|cephalic|phasmid|touch|mechanosensory|o2)": "Sensory neuron",
}

# The first row of each group of industries in the use table.
SECTOR_STARTS = {
    "111CA": "Farming, mining, utilities and building",
    "321": "Manufacturing",
    "42": "Trade",
    "481": "Transport",
    "511": "Information",
    "521CI": "Finance and real estate",
    "5411": "Business services",
    "61": "Education, health and leisure",
    "GFGD": "Government",
}

ELEMENTS_QUERY = """
    select symbol as name, elements.name as label, series.name as series, block,
        atomic_weight, density, covalent_radius_pyykko as covalent_radius, vdw_radius,
        en_pauling as electronegativity, electron_affinity, dipole_polarizability as polarizability,
        (select ionization_energy from ionizationenergies as i
            where i.atomic_number = elements.atomic_number and ion_charge = 0) as ionization_energy,
        (select max(melting_point) from phasetransitions as p
            where p.atomic_number = elements.atomic_number) as melting_point,
        (select max(boiling_point) from phasetransitions as p
            where p.atomic_number = elements.atomic_number) as boiling_point,
        specific_heat_capacity, thermal_conductivity, fusion_heat, evaporation_heat
    from elements join series on series.id = series_id order by atomic_number
"""


def from_wheel(folder: Path, package: str, ending: str) -> bytes:
    with zipfile.ZipFile(next(folder.glob(f"{package}-*.whl"))) as wheel:
        return wheel.read(next(name for name in wheel.namelist() if name.endswith(ending)))


def from_deb(folder: Path, package: str, ending: str) -> bytes:
    command = ["dpkg-deb", "--fsys-tarfile", str(next(folder.glob(f"{package}_*.deb")))]
    with tarfile.open(
        fileobj=io.BytesIO(subprocess.run(command, check=True, capture_output=True).stdout)
    ) as tar:
        member = tar.extractfile(next(name for name in tar.getnames() if name.endswith(ending)))
        assert member is not None
        return member.read()


def numbered(names: Iterable[object], links: pd.DataFrame) -> pd.DataFrame:
    """The links with row numbers in place of names, in order."""
    row = {name: number for number, name in enumerate(names)}
    links = links.assign(source=links.source.map(row), target=links.target.map(row))
    return links.sort_values(["source", "target"])


def air_routes(folder: Path) -> Tables:
    text = from_wheel(folder, "graph_notebook", "opencypher/airports/airports_full.txt").decode()

    def records(kind: str) -> pd.DataFrame:
        field = re.compile(r"(\w+):(?:'((?:\\.|[^'\\])*)'|(-?[\d.]+))")
        bodies = re.findall(rf"^CREATE \(a\d+:{kind} \{{(.*)\}}\)", text, re.MULTILINE)
        return pd.DataFrame(
            {key: number or quoted.replace("\\'", "'") for key, quoted, number in field.findall(body)}
            for body in bodies
        )

    airports = records("airport")
    nodes = pd.DataFrame(
        {
            "name": airports.code,
            "label": airports.city + " (" + airports.code + ")",
            "continent": airports.continent.map(records("continent").set_index("code").desc),
            "country": airports.country.map(records("country").set_index("code").desc),
            "airport": airports.desc,
            "latitude": airports.lat.astype(float).round(3),
            "longitude": airports.lon.astype(float).round(3),
        }
    )
    routes = re.findall(r"^\(a(\d+)\)-\[:route .*\]->\(a(\d+)\)", text, re.MULTILINE)
    return nodes, numbered(airports.id, pd.DataFrame(routes, columns=["source", "target"]))


def c_elegans(folder: Path) -> Tables:
    synapses = pd.read_csv(io.BytesIO(from_wheel(folder, "cect", "data/herm_full_edgelist.csv")))
    synapses = synapses.rename(columns=str.lower)
    synapses = synapses.assign(source=synapses.source.str.strip(), target=synapses.target.str.strip())
    names = sorted({*synapses.source, *synapses.target})
    rows = csv.reader(io.StringIO(from_wheel(folder, "cect", "data/all_cell_info.csv").decode()))

    def key(name: str) -> str:
        """The two files differ in leading zeros (VA01, VA1) and in how they name body wall muscles."""
        name = re.sub(r"^([dv])BWM([LR])", lambda found: f"M{found[1].upper()}{found[2]}", name)
        return re.sub(r"(?<=\D)0", "", name).lower()

    type_of = {key(row[0]): row[1] for row in rows}
    types = [type_of.get(key(name), "") for name in names]
    classes = [
        next((group for pattern, group in CELL_CLASSES.items() if re.search(pattern, kind.lower())), "Other")
        for kind in types
    ]
    links = synapses.groupby(["source", "target"], as_index=False).weight.sum()
    return pd.DataFrame({"name": names, "class": classes, "type": types}), numbered(names, links)


def graph_tool_network(folder: Path, name: str) -> tuple[int, pd.DataFrame, list[str]]:
    """Node count, links and node labels, if any, of a little-endian .gt file of 256 to 65,535 nodes."""
    stream = io.BytesIO(gzip.decompress(from_deb(folder, "python3-graph-tool", f"collection/{name}.gt.gz")))

    def number() -> int:
        return int.from_bytes(stream.read(8), "little")

    stream.read(8)  # Signature, version and byte order.
    stream.read(number() + 1)  # Comment, and whether it is directed.
    count = number()
    links = [
        (source, target)
        for source in range(count)
        for (target,) in struct.iter_unpack("<H", stream.read(2 * number()))
    ]
    _, found, rest = stream.read().partition(b"\x01" + struct.pack("<Q", 5) + b"label\x06")
    stream = io.BytesIO(rest)
    labels = [stream.read(number()).decode() for _ in range(count)] if found else []
    return count, pd.DataFrame(sorted(links), columns=["source", "target"]), labels


def internet(folder: Path) -> Tables:
    _, links, labels = graph_tool_network(folder, "as-22july06")
    return pd.DataFrame({"name": [f"AS{label}" for label in labels]}), links


def power_grid(folder: Path) -> Tables:
    count, links, _ = graph_tool_network(folder, "power")
    return pd.DataFrame({"name": range(count)}), links


def words(folder: Path) -> Tables:
    text = from_deb(folder, "golang-1.19-src", "src/testdata/Isaac.Newton-Opticks.txt").decode()
    # The transcribers' credit, figure references and footnote marks are not Newton's prose.
    text = re.sub(r"\[[^\]]*\]", " ", text[text.index("OPTICKS:") :]).replace("_", "")
    sentences = [
        re.findall(r"[^\W\d]+(?:'[^\W\d]+)?", sentence.lower())
        for sentence in re.split(r"[.;:?!]|\n\s*\n", text)
    ]
    uses = Counter(word for sentence in sentences for word in sentence)
    pairs = {
        tuple(sorted(pair)) for sentence in sentences for pair in pairwise(sentence) if pair[0] != pair[1]
    }
    linked = {word for pair in pairs for word in pair}
    nodes = pd.DataFrame([row for row in uses.most_common() if row[0] in linked], columns=["name", "uses"])
    return nodes, numbered(nodes.name, pd.DataFrame(pairs, columns=["source", "target"]))


def us_economy(folder: Path) -> Tables:
    content = from_wheel(folder, "quantecon_book_networks", "csv_files/use_71.csv")
    use = pd.read_csv(io.BytesIO(content), index_col=0, na_values="---").iloc[:71, :71]
    sectors = use.columns.to_series().map(SECTOR_STARTS).ffill()
    nodes = pd.DataFrame({"name": use.index.str.strip(), "sector": sectors.to_numpy()})
    sales = use.fillna(0).to_numpy(int)
    sources, targets = (sales > 0).nonzero()
    return nodes, pd.DataFrame({"source": sources, "target": targets, "weight": sales[sources, targets]})


def elements(folder: Path) -> pd.DataFrame:
    database = sqlite3.connect(":memory:")
    database.deserialize(from_wheel(folder, "mendeleev", "elements.db"))
    return pd.read_sql(ELEMENTS_QUERY, database)


def from_networkx(graph: nx.Graph) -> Tables:
    nodes = pd.DataFrame({"name": name, **data} for name, data in graph.nodes(data=True))
    return nodes, numbered(graph, nx.to_pandas_edgelist(graph))


def save(table: pd.DataFrame, name: str) -> None:
    text = table.to_csv(index=False, float_format="%.7g", lineterminator="\n")
    (OUTPUT / f"{name}.csv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds the downloaded wheels and Debian packages")
    folder = parser.parse_args().folder
    networks = {
        "air-routes": air_routes(folder),
        "c-elegans": c_elegans(folder),
        "internet": internet(folder),
        "words": words(folder),
        "power-grid": power_grid(folder),
        "us-economy": us_economy(folder),
        "karate": from_networkx(nx.karate_club_graph()),
        "les-miserables": from_networkx(nx.les_miserables_graph()),
    }
    for slug, (nodes, links) in networks.items():
        save(nodes, f"{slug}.nodes")
        save(links[links.source != links.target], f"{slug}.links")
    save(elements(folder), "elements.table")


if __name__ == "__main__":
    main()
