"""The commands: each calls the Python API and prints its result. Imports wait, so that only one command's are paid."""

import io
import json
import os
import sys
from pathlib import Path
from typing import Any

import stance_eval
from dataset_script.advice import spelling
from dataset_script.progress import drop_if_unread, note

from .arguments import parse
from .flags import as_flags
from .patterns import expand_patterns
from .scoring import scoring_options


def main(arguments: list[str] | None = None) -> int:
    _write_any_text()
    before = spelling.set(as_flags)
    try:
        options = parse(sys.argv[1:] if arguments is None else arguments)
        if sys.platform == "win32":
            expand_patterns(options)
        _print(_run(options.pop("command"), options.pop("form", "terminal"), options))
    except (ValueError, OSError) as error:  # the metric, which stands alone, raises plain ValueErrors
        note(f"stance-eval: {error}")
        if (others := getattr(error, "build", None)) and (others.built or others.unchanged):
            _print(others)
        _print(getattr(error, "result", ""))
        return 1
    except KeyboardInterrupt:
        note("stance-eval: interrupted. Run the same command again to go on.")
        return 130
    finally:
        spelling.reset(before)
    return 0


def _print(result: object) -> None:
    try:
        if text := str(result):
            print(text, flush=True)
    except OSError as error:
        drop_if_unread(sys.stdout, error)


def _write_any_text() -> None:
    """Into a file or a pipe Windows writes its code page, which cannot take every tweet."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or os.environ.get("PYTHONIOENCODING")
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="backslashreplace")


def _run(command: str, form: str, options: dict[str, Any]) -> object:
    match command:
        case "demo":
            from .demo import run_demo

            return run_demo(**options)
        case "fetch":
            return f"{len(stance_eval.fetch(**options))} files are ready. Use them with --sources {options['out']}"
        case "missing":
            return "\n".join(stance_eval.missing_ids(**options))
        case "baseline":
            made = stance_eval.baseline(**options)
            note(f"Wrote {options['out']}")
            gold = {key: options[key] for key in ("dataset", "corpus", "split") if key in options}
            if not isinstance(made, list):
                return stance_eval.score(options["out"], **gold)
            from ..systems.output import seed_file

            return stance_eval.score(
                [seed_file(Path(options["out"]), own.attrs["run"]["seed"]) for own in made], **gold
            )
        case "score":
            result: Any = stance_eval.score(list(map(Path, options.pop("predictions"))), **scoring_options(options, {}))
        case "compare":
            from ..evaluation.compare import name_files

            named = name_files(options.pop("systems"))
            result = stance_eval.compare(named, **scoring_options(options, named))
        case _:
            result = getattr(stance_eval, command)(**options)
    return json.dumps(result.to_dict(), indent=1) if form == "json" else result.render(form)
