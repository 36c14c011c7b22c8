"""Reports to write in each format, and the ways to read each format back."""

import html
import re
import subprocess
from functools import cache
from xml.etree import ElementTree
from zipfile import ZipFile

from markdown_it import MarkdownIt
from pypdf import PdfReader

import reportgen
from tests import shapes

SPECIAL = ["a&b 5%", "$x_1$ #2", "c\\d <e> |f|", '[g]* {h} ~^ "i"']
ARTICLE = r"\documentclass[%s]{%s}\usepackage{%s}\begin{document}\input{%s}\end{document}"


@cache
def special():
    return reportgen.evaluate(**shapes.labelled(SPECIAL, 80, scored=True), time="2026-03-31")


@cache
def comparison():
    first, second = (shapes.labelled(SPECIAL, 80, seed=seed) for seed in (0, 1))
    models = {"R&D_1": first["y_pred"], "50% #2": second["y_pred"]}
    return reportgen.compare(first["y_true"], models, time="2026-03-31")


def word_part(path, name="word/document.xml"):
    with ZipFile(path) as archive:
        return ElementTree.fromstring(archive.read(name))


def word_text(path):
    return "\n".join(map(paragraph_text, word_part(path).iterfind(".//{*}p")))


def paragraph_text(paragraph):
    tags = ((node.tag.rpartition("}")[2], node.text or "") for node in paragraph.iter())
    marks = dict.fromkeys(("br", "num", "den", "e"), " ") | {"noBreakHyphen": "-"}
    return "".join(text if tag == "t" else marks.get(tag, "") for tag, text in tags)


def markdown_html(text):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)


def html_text(page):
    visible = re.sub(r"<(style|script|svg)\b.*?</\1>", "", page, flags=re.DOTALL)
    return html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</t[dh]>", " ", visible))).replace("\u2060", "")


def pdf_text(path):
    return "\n".join(page.extract_text() for page in PdfReader(path).pages)


def compiled(pdflatex, folder, fragment, *, packages="amsmath,booktabs,graphicx", kind="article", size=10):
    """The log and the text of a plain document that includes the fragment."""
    (folder / "main.tex").write_text(ARTICLE % (f"{size}pt", kind, packages, fragment))
    for _ in range(2):
        done = subprocess.run(
            [pdflatex, "-interaction=nonstopmode", "-halt-on-error", "main.tex"],
            cwd=folder,
            capture_output=True,
        )
        log = (folder / "main.log").read_text(errors="replace")
        assert done.returncode == 0, log[-1500:]
    return log, pdf_text(folder / "main.pdf")


def converted(soffice, kind, *paths):
    """What LibreOffice makes of each file."""
    folder = paths[0].parent / "converted"
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [soffice, profile, "--headless", "--convert-to", kind, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return [folder / f"{path.stem}.{kind}" for path in paths]
