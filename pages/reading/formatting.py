"""A response as a tree of plain elements, for a Markdown view in which nothing vanishes.

Only marks of layout are used up. HTML, links, images, entities, escapes and maths stay as written,
so nothing is fetched and nothing hides.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

# Text, or a list of a tag's name and what it holds.
Node = str | list[Any]

# A longer response is shown as raw text, so that the desk stays quick.
MAX_FORMATTED_LENGTH = 30_000

_BLOCKS = ["blockquote", "fence", "heading", "hr", "list", "table"]
_parser = MarkdownIt("zero").enable([*_BLOCKS, "backticks", "emphasis"])
_MARKS = re.compile(r"[\s#*_`~>|:•\-]+")
_WORD_END = re.compile(r"\w\Z", re.ASCII)


def formatted(text: str) -> list[Node] | None:
    """None if it is too long, or if the parser would drop some of it, such as a surplus cell."""
    if len(text) > MAX_FORMATTED_LENGTH:
        return None
    nodes = _nodes(SyntaxTreeNode(_parser.parse(text)).children)
    return nodes if _MARKS.sub("", "".join(texts_in(nodes))) == _MARKS.sub("", text) else None


def texts_in(nodes: Sequence[Node]) -> Iterator[str]:
    for node in nodes:
        yield from [node] if isinstance(node, str) else texts_in(node[1:])


def _nodes(siblings: Sequence[SyntaxTreeNode]) -> list[Node]:
    nodes: list[Node] = []
    for sibling in siblings:
        before = nodes[-1] if nodes and isinstance(nodes[-1], str) else ""
        nodes += _convert(sibling, before[-1:])
    return nodes


def _convert(node: SyntaxTreeNode, before: str) -> list[Node]:
    inside = _nodes(node.children)
    match node.type:
        case "text":
            return [node.content] if node.content else []
        case "inline":
            return inside
        case "code_inline":
            return [["code", node.content]]
        case "fence":
            # What follows the opening marks can be a whole sentence.
            return [["pre", *([["small", node.info]] if node.info else []), node.content]]
        case "em" | "strong" if _is_literal(node, before):
            return [node.markup, *inside, node.markup]
        case "list_item":
            # Its own number, since a browser would count afresh.
            mark = node.info + node.markup.replace("*", "•")
            return [["li", ["span", mark], ["div", *inside]]]
        case "heading":
            return [["h3", *inside] if inside else ["p", node.markup]]
    return [[node.tag, *inside]]


def _is_literal(node: SyntaxTreeNode, before: str) -> bool:
    """As in 2*3*4 and __init__."""
    return node.markup == "__" or bool(_WORD_END.match(before))
