"""From bytes to text."""

import re
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper
from itertools import islice
from typing import NamedTuple

from netloupe.core.errors import InputError
from netloupe.core.memory import require_memory
from netloupe.io.messages import Advice, ReadingError, Style, keyword_style, shown

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Chosen with benchmarks/code_pages.py. Any further page, such as the Baltic one, is taken for Western names.
CODE_PAGES = (
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp874", "cp932", "gb18030", "cp950", "cp949"),
)
# Characters in which to look for an example of a guess.
_SEARCHED = 200_000


@dataclass(frozen=True)
class Guess:
    """A code page that was guessed, a name as it came out, and the option that chooses another."""

    encoding: str
    example: str
    option: str
    file: str

    def worded(self, style: Style) -> str:
        return (
            f"The encoding of {self.file} is a guess, {self.encoding}, which gives names such as "
            f"{shown(self.example)}. If that looks wrong, set {style(self.option, None)}."
        )

    def __str__(self) -> str:
        return self.worded(keyword_style)


class EncodingGuessed(UserWarning):
    """A file's code page was guessed, so its accented letters may be wrong."""

    def __init__(self, guess: Guess) -> None:
        super().__init__(guess)
        self.guess = guess


class Text(NamedTuple):
    """Lines end in a line feed, whatever they ended in."""

    content: str
    encoding: str

    def guesses(self, option: str, file: str) -> list[Guess]:
        """If the encoding was detected: the guess, unless it is Unicode, which leaves no doubt."""
        if self.encoding.startswith(("ascii", "utf")):
            return []
        names = re.findall(r'[^,;|"<>=\t\n]+', self.content[self._first_accent() :][:_SEARCHED])
        accented = dict.fromkeys(name.strip() for name in names if not name.isascii())
        example = max(islice(accented, 1000), key=self._revealing, default="")
        # A message cuts a long name short, so the part to show is the word that tells most.
        if len(example) > 60:
            example = max(example.split(), key=self._revealing)
        return [Guess(self.encoding, example, option, file)]

    def _revealing(self, name: str) -> tuple[int, int]:
        """How many code pages would spell the name otherwise, then its accents. Zürich is alike in three."""
        data = name.encode(self.encoding, "replace")
        others = sum(data.decode(page, "replace") != name for page in CODE_PAGES)
        return others, min(len(re.findall(r"[^\0-\x7f]", name)), 3)

    def _first_accent(self) -> int:
        """The start of the first line that has a letter outside ASCII."""
        found = re.search(r"[^\0-\x7f]", self.content)
        return self.content.rfind("\n", 0, found.start()) + 1 if found else 0


def decode(data: bytes, encoding: str | None, code_page: str | None = None) -> Text:
    """In `encoding`; or else in Unicode or a code page, whichever fits. `code_page` limits those to one."""
    import chardet

    require_memory(3 * len(data), task="Reading", size=len(data), unit="bytes")
    candidates = (*UNICODE, *([code_page] if code_page else CODE_PAGES))
    try:
        encoding = (
            encoding or chardet.detect(data, max_bytes=len(data), include_encodings=candidates)["encoding"]
        )
        content = TextIOWrapper(BytesIO(data), encoding).read().removeprefix("\ufeff") if encoding else ""
    except (LookupError, ValueError) as error:
        problem = f"The file can't be read as {encoding or code_page}: {error}."
        option = "node_encoding" if code_page else "encoding"
        raise ReadingError(problem, Advice("To try another", (option,))) from error
    if encoding is None:
        raise InputError("The file is not text, nor in any binary format that netloupe knows.")
    if not content or content.isspace():
        raise InputError("The file is empty.")
    return Text(content, encoding.lower())
