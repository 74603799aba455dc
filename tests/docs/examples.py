"""The code blocks of the README and the docs."""

import re

from tests.conftest import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )


def is_recipe(code):
    return re.search(r"^(def )?separator\b", code, re.MULTILINE)


def recipe_modules():
    """For each recipe: its library, what it imports, its lines, and a test module around them."""
    page = ROOT / "docs" / "separators.md"
    (frame,) = (text for text in blocks(page, "text") if "# The recipe goes here." in text)
    for code in filter(is_recipe, blocks(page, "python")):
        library, name = re.match(r"from (\w+)\S* import (\w+)", code).groups()
        yield library, name, code, frame.replace("# The recipe goes here.", code)
