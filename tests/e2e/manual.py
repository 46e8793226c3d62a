"""Reading the manual's pages: their blocks of code, their links, and the commands that they show."""

import re
from collections import Counter

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
# A command, with any lines that continue it, and then what it prints.
EXCHANGE = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.M)
ELISION = "[...]\n"


def fenced(language):
    return re.compile(rf"(?<=^```{language}\n).*?(?=^```$)", re.M | re.S)


def blocks(page, language):
    return fenced(language).findall((ROOT / "docs" / page).read_text())


def prose(text):
    return re.sub(r"^```.*?^```$", "", text, flags=re.M | re.S)


def links(text):
    text = re.sub(r"`[^`\n]*`", "code", prose(text))
    return re.findall(r"\]\(([^)\s]+)[^)]*\)", text) + re.findall(r"^\[[^]]+\]: (\S+)", text, re.M)


def anchors(text):
    """As GitHub makes them: a heading that is repeated gets a number."""
    found = Counter(re.sub(r"[^\w\- ]", "", re.sub(r"\]\([^)]*\)", "", heading).lower()).replace(" ", "-")
                    for heading in re.findall(r"^#+ (.*?) *$", prose(text), re.M))
    return {name + (f"-{n}" if n else "") for name, count in found.items() for n in range(count)}


def broken_links(page):
    for link in links(page.read_text()):
        if re.match(r"[a-z]+:", link):
            continue
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or anchor and anchor not in anchors(target.read_text()):
            yield link


def shortened_like(shown, printed):
    """An output that ends with [...] keeps as many paragraphs as it has now."""
    if not shown.endswith(ELISION):
        return printed
    kept = printed.split("\n\n")[:shown.count("\n\n") + 1]
    return "\n\n".join(kept) + "\n" + ELISION if len(kept) <= printed.count("\n\n") else printed


def with_real_output(text, run):
    """The page, with what run(command) prints under each command of its console blocks."""
    def answer(exchange):
        command, shown = exchange.groups()
        return f"$ {command}\n{shortened_like(shown, run(command))}"
    return fenced("console").sub(lambda block: EXCHANGE.sub(answer, block[0]), text)
