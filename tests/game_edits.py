"""Changing a copy of the game's assembly, however its lines are spaced and commented."""

import re

_QUOTE_OR_COMMENT = re.compile(r"""("(?:\\.|[^"\\\n])*"|'(?:\\.|[^\\\n])')|@.*""")
_TOKEN = re.compile(r"\w+|\S")


def without_comments(text):
    """Comments become blanks, so that everything else keeps its place."""
    return _QUOTE_OR_COMMENT.sub(lambda match: match[1] or " " * len(match[0]), text)


def replace_code(path, old, new):
    """Put `new` in place of the code `old`, which must stand exactly once in the file."""
    text = path.read_text()
    tokens = _TOKEN.findall(without_comments(old))
    words = (rf"\b{token}\b" if re.match(r"\w", token) else re.escape(token) for token in tokens)
    matches = list(re.finditer(r"\s*".join(words), without_comments(text)))
    assert len(matches) == 1, f"{old!r} stands {len(matches)} times in {path.name}, not once"
    start, end = matches[0].span()
    path.write_text(text[:start] + new + text[end:])
