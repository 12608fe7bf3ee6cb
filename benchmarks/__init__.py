"""Speed, memory and quality beside the peers. `python -m benchmarks --help` lists the sections."""
