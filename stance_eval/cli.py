"""The commands: each calls the Python API and prints its result. Imports wait, so that only one command's are paid."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from dataset_script.progress import note

from .arguments import parse
from .scoring_options import scoring_options


def main(arguments: list[str] | None = None) -> int:
    options = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        COMMANDS[options.pop("command")](**options)
        sys.stdout.flush()
    except BrokenPipeError:  # piped into `head`; without this Python complains again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (ValueError, OSError) as error:  # the metric, which stands alone, raises plain ValueErrors
        note(f"stance-eval: {error}")
        return 1
    except KeyboardInterrupt:
        note("stance-eval: interrupted. Run the same command again to go on.")
        return 130
    return 0


def _print(result: Any) -> None:
    encoding = sys.stdout.encoding or "utf-8"  # a Windows pipe cannot take every tweet
    print(str(result).encode(encoding, "replace").decode(encoding))


def _demo(**options: Any) -> None:
    from .demo import run_demo

    _print(run_demo(**options))


def _fetch(**options: Any) -> None:
    from .building import fetch

    _print(f"{len(fetch(**options))} files are ready. Use them with --sources {options['out']}")


def _build(**options: Any) -> None:
    from .building import BuildError, build
    from .reports.build import build_blocks
    from .reports.text import render

    try:
        _print(render(build_blocks(build(**options)), "terminal"))
    except BuildError as error:
        if error.build.built or error.build.unchanged:
            _print(render(build_blocks(error.build), "terminal"))
        raise


def _missing(**options: Any) -> None:
    from .building import missing_ids

    sys.stdout.writelines(f"{key}\n" for key in missing_ids(**options))


def _score(predictions: list[str], form: str = "terminal", **options: Any) -> None:
    from .evaluation.score import score

    report = score(list(map(Path, predictions)), **scoring_options(options, {}))
    _print(json.dumps(report.to_dict(), indent=1) if form == "json" else report)


def _compare(systems: list[str], form: str = "terminal", **options: Any) -> None:
    from .evaluation.compare import compare, name_files

    named = name_files(systems)
    comparison = compare(named, **scoring_options(options, named))
    if "html" in options:
        note(f"Wrote {options['html']}")
    _print(json.dumps(comparison.to_dict(), indent=1) if form == "json" else comparison.render(form))


def _baseline(**options: Any) -> None:
    from .baselines.run import baseline
    from .evaluation.score import score

    baseline(**options)
    note(f"Wrote {options['out']}")
    _print(score(options["out"], dataset=options["dataset"], corpus=options["corpus"], split=options.get("split")))


def _push(**options: Any) -> None:
    from .publishing.push import push

    _print(push(**options))


COMMANDS: dict[str, Any] = {
    command.__name__[1:]: command for command in (_demo, _fetch, _build, _missing, _score, _compare, _baseline, _push)
}
