"""An HTML page that needs no other file. Whatever goes into it stays text."""

from pathlib import Path

import jinja2


def page(template: str, **values: object) -> str:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return templates.get_template(f"{template}.html.jinja").render(values)
