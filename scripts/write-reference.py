"""Write docs/instructions.md from the text that the debugger's `help` shows."""

from pathlib import Path

from armsweeper.debugger.reference.pages import manual_page

page = Path(__file__).parent.parent / "docs" / "instructions.md"
page.write_text(manual_page(), encoding="utf-8", newline="\n")
