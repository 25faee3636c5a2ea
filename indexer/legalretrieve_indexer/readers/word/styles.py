"""Word's styles, and the formatting that a run of text takes from them (ECMA-376, 17.7)."""

from legalretrieve_indexer.readers.documents.markup import (
    CONCEALED,
    INLINE,
    RAISED,
    STRUCK,
    Element,
    Style,
    name_of,
)

_DEEPEST = 20  # styles may be based on each other in a ring
_OFF = ("0", "false", "off")

Format = dict[str, str | None]


def attribute(element: Element | None, name: str = "val") -> str | None:
    """Return an attribute in the element's own namespace, of which Word has two."""
    return None if element is None else element.get(f"{element.tag.partition('}')[0]}}}{name}")


def setting(element: Element | None, path: str) -> str | None:
    return None if element is None else attribute(element.find("{*}" + path.replace("/", "/{*}")))


def children(parent: Element | None, name: str, key: str) -> dict[str | None, Element]:
    found = [] if parent is None else parent.findall(f"{{*}}{name}")
    return {id: child for child in found if (id := attribute(child, key))}


class Styles:
    def __init__(self, styles: Element | None) -> None:
        self._styles = children(styles, "style", "styleId")
        self._formats: dict[str | None, Format] = {}

    def chain(self, id: str | None) -> list[Element]:
        """Return a style, and then those that it is based on."""
        chain: list[Element] = []
        while (style := self._styles.get(id)) is not None and len(chain) < _DEEPEST:
            chain.append(style)
            id = setting(style, "basedOn")
        return chain

    def of_run(self, run: Element) -> Style:
        """Style a run by its own formatting, then its style's, then that of its paragraph's style."""
        own = _format(run)
        paragraph = next(run.iterancestors("{*}p"), None)
        format = self._inherited(setting(paragraph, "pPr/pStyle")) | self._inherited(own.get("rStyle")) | own
        if format.get("vanish", "off") not in _OFF:
            return CONCEALED
        if any(format.get(name, "off") not in _OFF for name in ("strike", "dstrike")):
            return STRUCK
        return RAISED if format.get("vertAlign") == "superscript" else INLINE

    def _inherited(self, id: str | None) -> Format:
        if id not in self._formats:
            formats = map(_format, reversed(self.chain(id)))
            self._formats[id] = {name: value for format in formats for name, value in format.items()}
        return self._formats[id]


def _format(holder: Element) -> Format:
    return {name_of(each): attribute(each) for own in holder.iterchildren("{*}rPr") for each in own}
