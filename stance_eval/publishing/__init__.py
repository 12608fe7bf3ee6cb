"""Publish to the Hub. `staging` writes the repos, `checks` tries them, `remote` guards, `upload` sends."""
