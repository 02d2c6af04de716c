import sys

from polytopic.cli import main

sys.exit(main())
