"""Screenshots for the docs."""

import re


def self_contained(svg: str) -> str:
    """Fetch no fonts, keep leading spaces in every viewer, and give the same bytes each time."""
    svg = re.sub(r"\s*@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code,", "Fira Code, DejaVu Sans Mono, Menlo, Consolas,")
    svg = svg.replace("<svg ", '<svg xml:space="preserve" ', 1).replace("&#160;", " ")
    return re.sub(r"terminal-[0-9]+", "terminal", svg)
