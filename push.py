"""Publish the dataset and the metric: `python push.py NAMESPACE --dataset DIR`, the same as `stance-eval push`."""

import sys

from stance_eval.cli.commands import main

if __name__ == "__main__":
    sys.exit(main(["push", *sys.argv[1:]]))
