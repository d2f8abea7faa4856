"""Commands that we print for the user to paste: into PowerShell on Windows, and otherwise sh."""

import re
import shlex
import shutil
import sys

from armsweeper.diagnostics import printable
from armsweeper.system import USES_POWERSHELL

# PowerShell cuts a bare word that starts with a dash at its first dot or colon.
_BARE_IN_POWERSHELL = re.compile(r"--?[A-Za-z][\w-]*|[\w./\\][\w./\\:+=-]*", re.ASCII)
_POWERSHELL_QUOTE = re.compile("['\u2018-\u201b]")  # curly ones end a string too


def shell_line(*words: str) -> str:
    return printable(powershell_line(*words) if USES_POWERSHELL else shlex.join(words))


def powershell_line(*words: str) -> str:
    # Python's installer for Windows leaves the folder of pip's commands off PATH.
    if words[:1] == ("armsweeper",) and not shutil.which("armsweeper"):
        return "& " + powershell_line(sys.executable, "-m", *words)
    return " ".join(map(_powershell_word, words))


def _powershell_word(word: str) -> str:
    if _BARE_IN_POWERSHELL.fullmatch(word):
        return word
    return "'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", word) + "'"


def not_an_option(path: str) -> str:
    return f"./{path}" if path.startswith("-") else path
