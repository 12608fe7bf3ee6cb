"""The ablation table of Upadhyaya et al., for any folded corpus. Options after OUT go to every `sp-mt` run.

python examples/ablation.py dataset waterloo ablation --width 128 --rate 0.002 --epochs 2
"""

import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

import stance_eval
from stance_eval.cli.commands import main

NO_ATTENTION = ["--no-feature-attention", "--no-shared-attention"]
VARIANTS = {
    "single": ["--sharing", "single", *NO_ATTENTION],
    "shared-only": ["--sharing", "shared-only", *NO_ATTENTION],
    "shared-private": NO_ATTENTION,
    "feature-attention": ["--no-shared-attention"],
    "shared-attention": ["--no-feature-attention"],
    "sp-mt": [],
}
INPUTS = {"text": ["--no-topics"], "topics": []}


def ablation_table(dataset: str, corpus: str, out: str, *options: str) -> str:
    """A Markdown table of macro F1. A run whose file is already in `out` is not repeated."""
    lines = ["| Variant | Text | Text + topics |", "|---|---|---|"]
    for variant, switches in VARIANTS.items():
        cells = []
        for inputs, more in INPUTS.items():
            path, start = Path(out, f"{variant}-{inputs}.csv"), time.monotonic()
            if not path.exists():
                command = ["baseline", "sp-mt", "--dataset", dataset, "--corpus", corpus, "--out", str(path)]
                with redirect_stdout(sys.stderr):
                    if status := main([*command, *switches, *more, *options]):
                        sys.exit(status)
                print(f"{path} took {time.monotonic() - start:.0f} s", file=sys.stderr)
            f1 = stance_eval.score(path, dataset=dataset, corpus=corpus)
            cells.append(f"{f1['f1']:.1f} ± {f1['f1_std']:.1f} ({f1['f1_low']:.1f} to {f1['f1_high']:.1f})")
        lines.append(f"| {variant} | {' | '.join(cells)} |")
    return "\n".join(lines)


if __name__ == "__main__":
    print(ablation_table(*sys.argv[1:]))
