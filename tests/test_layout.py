import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_package_has_over_18_modules():
    modules = (path for package in ("qaeval", "summarizers", "oracles") for path in (ROOT / package).rglob("*.py"))
    sizes = Counter(path.parent for path in modules if path.parent.name not in ("commands", "migrations"))
    assert [folder for folder, size in sizes.items() if size > 18] == []


def test_the_manuals_links_lead_somewhere():
    def anchors(page):
        headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
        return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]

    broken = []
    for page in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("summarizers/**/*.md")):
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {file}#{anchor}")
    assert broken == []
