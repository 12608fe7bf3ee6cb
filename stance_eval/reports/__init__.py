"""What the commands print. `score`, `comparison` and `build` lay results out; `text` and `page` render them."""
