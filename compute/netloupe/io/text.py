"""From bytes to text."""

from collections.abc import Iterator
from io import BytesIO, TextIOWrapper
from typing import NamedTuple, TextIO

from netloupe.errors import InputError
from netloupe.progress import Progress

# Not cp1250: in a list of names it can't be told from cp1252, and Western files would be taken for it.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1251", "cp932", "gb18030", "cp949"),
)
_BLOCK = 1 << 21


class Text(NamedTuple):
    """Blocks of whole lines, which end in \\n. Work on a block is too short to hold up other threads."""

    blocks: list[str]
    encoding: str

    @property
    def start(self) -> str:
        return self.blocks[0]

    @property
    def whole(self) -> str:
        return "".join(self.blocks)


def decode(data: bytes, encoding: str | None, progress: Progress) -> Text:
    import chardet

    encoding = encoding or chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise InputError("The file is not text, nor any binary format that holds a network.")
    blocks, stream = list[str](), BytesIO(data)
    try:
        for block in in_blocks(TextIOWrapper(stream, encoding)):
            progress(stream.tell() / len(data), "Reading text")
            blocks.append(block if blocks else block.removeprefix("\ufeff"))
    except (LookupError, UnicodeError) as error:
        raise InputError(f"The file can't be read as {encoding}: {error}.") from error
    if not any(map(str.strip, blocks)):
        raise InputError("The file is empty.")
    return Text(blocks, encoding.lower())


def in_blocks(stream: TextIO) -> Iterator[str]:
    return iter(lambda: stream.read(_BLOCK) + stream.readline(), "")
