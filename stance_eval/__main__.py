"""`python -m stance_eval`."""

from .cli.commands import main

raise SystemExit(main())
