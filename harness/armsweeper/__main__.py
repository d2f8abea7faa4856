import sys

from armsweeper.cli import main

sys.exit(main())
