# NOT YET RUN: this file has been checked with actionlint alone. See docs/install.md.
name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Install the core from wheels alone
        run: python -m pip install --only-binary=":all:" .
      - run: stance-eval demo
      - run: python -m pip install -e ".[test]"
      - name: Run the tests that need no real corpus
        run: python -m pytest -n 2 --dist loadfile
        env:
          OMP_NUM_THREADS: 1

  floors:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: .ci/floors
