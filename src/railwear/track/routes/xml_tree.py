"""Untrusted XML as a small tree: no entities, no namespaces, no letter case, only the branches asked for."""

import re
from collections.abc import Collection
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from railwear.errors import InputError

MAX_XML_DEPTH = 100
MAX_XML_ELEMENTS = 2_000_000
_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")


class _Pruner:
    def __init__(self, branches: Collection[str], path: Path) -> None:
        self._branches, self._path = branches, path
        self._builder = TreeBuilder()
        self._depth = self._kept_depth = self._kept = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        name = _local(tag)
        if self._depth == 1:
            self._builder.start(name, {_local(key): value for key, value in attributes.items()})
        elif self._kept_depth or name in self._branches:
            self._kept_depth += 1
            self._kept += 1
            self._builder.start(name, {_local(key): value for key, value in attributes.items()})
        if self._depth > MAX_XML_DEPTH or self._kept > MAX_XML_ELEMENTS:
            raise InputError(
                f"{self._path}: beyond the limits of {MAX_XML_DEPTH} levels and {MAX_XML_ELEMENTS} "
                "elements; export the alignments alone"
            )

    def end(self, tag: str) -> None:
        self._depth -= 1
        if self._kept_depth or not self._depth:
            self._builder.end(_local(tag))
        self._kept_depth = max(self._kept_depth - 1, 0)

    def data(self, text: str) -> None:
        if self._kept_depth:
            self._builder.data(text)

    def close(self) -> Element:
        return self._builder.close()


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()


def declared_encoding(content: bytes, path: Path) -> str | None:
    """The encoding that an XML declaration names, unless it is one of Unicode's, which shows in the bytes."""
    declared = _DECLARATION.match(content[:200])
    name = declared[1].decode() if declared else "utf"
    if name.lower().startswith(("utf", "unicode")):
        return None
    try:
        b" ".decode(name)
    except (LookupError, UnicodeError):
        raise InputError(f"{path}: its encoding {name!r} is unknown; save it as UTF-8") from None
    return name


def read_branches(text: str, branches: Collection[str], path: Path) -> Element:
    """The root, whose children are the elements with these lower-case names, from wherever they stand."""
    parser = DefusedXMLParser(target=_Pruner(branches, path))
    try:
        parser.feed(text.lstrip())
        return parser.close()
    except DefusedXmlException:
        raise InputError(f"{path}: XML entities are refused; export the file without a DOCTYPE") from None
    except ParseError as error:
        raise InputError(f"{path}: not well-formed XML ({error}); export it again") from None
