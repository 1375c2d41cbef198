import sys

from popzero.cli.main import main

sys.exit(main())
