"""The debugger's commands. The screen and `--batch` both run them through an Interpreter."""

from armsweeper.debugger.commands.interpreter import Interpreter

__all__ = ["Interpreter"]
