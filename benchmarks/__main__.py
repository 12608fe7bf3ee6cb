"""Time stance-eval beside its peers, check that the answers agree, and print Markdown tables."""

import argparse
import os
import tempfile
from importlib import import_module
from pathlib import Path

SECTIONS = """metric intervals coverage seeds commands interfaces systems labelling shares paths build suite topics
protocols leaks scale paper dumps""".split()  # noqa: SIM905


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"{', '.join(SECTIONS)} (default: all)")
    sections = parser.parse_args().sections or SECTIONS
    if unknown := set(sections) - set(SECTIONS):
        parser.error(f"unknown section {min(unknown)}")
    os.environ |= {"HF_UPDATE_DOWNLOAD_COUNTS": "0", "HF_DATASETS_DISABLE_PROGRESS_BARS": "1"}
    for name in sections:
        section = import_module(f"benchmarks.{name}")
        print(f"\n## {name}\n\n| {' | '.join(section.HEADER)} |\n|{'---|' * len(section.HEADER)}", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            for row in section.run(Path(scratch)):
                print(f"| {' | '.join(row)} |", flush=True)


main()
