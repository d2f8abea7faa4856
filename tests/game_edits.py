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


def bodies_in(path):
    """Each routine of a file of rewrites, by its name. A blank line ends one."""
    return dict(re.findall(r"(?ms)^(\w+):\n(.*?)(?=\n\n|\Z)", path.read_text()))


def replace_body(folder, name, body):
    [path] = [path for path in folder.glob("*.s") if f"\n{name}:\n" in path.read_text()]
    old = rf"(?ms)(?<=^{name}:\n).*?(?=^ +(forget|\.size))"
    path.write_text(re.sub(old, body + "\n", path.read_text(), count=1))
