"""`python -m stance_eval`."""

from .cli import main

raise SystemExit(main())
