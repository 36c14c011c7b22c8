"""The parts of the file. It starts empty, not from a template, so it holds only what the report puts in."""

from collections.abc import Iterable
from datetime import UTC
from io import BytesIO
from math import inf
from xml.etree.ElementTree import Element, tostring
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx.package
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsmap
from PIL import Image

from reportgen.document.model.blocks import Document
from reportgen.language.names import shortened
from reportgen.render.word.markup import field, leaf, node, paragraph, run, tab, w
from reportgen.render.word.page import Page
from reportgen.render.word.styles import numbering, styles

_EMU = 12700  # in a point
_LEAST_SCALE = 0.78
_WORD_PREFIXES = ("w", "r", "m", "wp", "a", "pic")
FOOTER = "rId1"
_NO_MARGINS = dict.fromkeys(("distT", "distB", "distL", "distR"), 0)
_IN_FRONT = {
    "simplePos": 0,
    "relativeHeight": 1,
    "behindDoc": 0,
    "locked": 1,
    "layoutInCell": 1,
    "allowOverlap": 1,
}


class Package:
    def __init__(self, document: Document, page: Page) -> None:
        self._document = document
        self._page = page
        self._package = docx.package.Package()
        self._images: list[Part] = []

    def drawing(
        self, png: bytes, alt: str, width: float, height: float, preferred_height: float = inf
    ) -> Element:
        """Returns a run that shows the picture at its own size, or smaller to fit the box.

        It also shrinks towards `preferred_height`, as far as its text stays easy to read.
        """
        part = self._package.get_or_add_image_part(BytesIO(png))
        preferred_scale = max(_LEAST_SCALE, preferred_height * _EMU / part.image.height)
        scale = min(1, preferred_scale, width * _EMU / part.image.width, height * _EMU / part.image.height)
        content = self._picture(part, alt, part.image.width * scale, part.image.height * scale)
        return w("r", w("drawing", node("wp:inline", content, **_NO_MARGINS)))

    def blank(self, width: float, height: float) -> Element:
        """Returns a run that lays white over whatever follows its paragraph."""
        png = BytesIO()
        Image.new("RGB", (1, 1), "white").save(png, "PNG")
        extent, *rest = self._picture(
            self._package.get_or_add_image_part(png), "", width * _EMU, height * _EMU
        )
        anchor = node(
            "wp:anchor",
            node("wp:simplePos", x=0, y=0),
            node("wp:positionH", leaf("wp:posOffset", "0"), relativeFrom="column"),
            node("wp:positionV", leaf("wp:posOffset", "0"), relativeFrom="paragraph"),
            [extent, node("wp:wrapNone"), rest],
            **_NO_MARGINS,
            **_IN_FRONT,
        )
        return w("r", w("drawing", anchor))

    def _picture(self, part: Part, alt: str, width: float, height: float) -> list[Element]:
        self._images.append(part)
        number, size = len(self._images), {"cx": int(width), "cy": int(height)}
        names = {"id": number, "name": f"Picture {number}", "descr": alt}
        blip = node("a:blip")
        blip.set("r:embed", _image_id(number))
        shape = [
            node("a:xfrm", node("a:off", x=0, y=0), node("a:ext", **size)),
            node("a:prstGeom", prst="rect"),
        ]
        picture = node(
            "pic:pic",
            node("pic:nvPicPr", node("pic:cNvPr", **names), node("pic:cNvPicPr")),
            node("pic:blipFill", blip, node("a:stretch", node("a:fillRect"))),
            node("pic:spPr", shape),
        )
        return [
            node("wp:extent", **size),
            node("wp:docPr", **names),
            node("wp:cNvGraphicFramePr", node("a:graphicFrameLocks", noChangeAspect=1)),
            node("a:graphic", node("a:graphicData", picture, uri=nsmap["pic"])),
        ]

    def to_bytes(self, body: Iterable[Element]) -> bytes:
        page, kinds, links = self._page, CONTENT_TYPE, RELATIONSHIP_TYPE
        content = w("document", w("body", body, page.section(FOOTER)))
        main = self._part("word/document", kinds.WML_DOCUMENT_MAIN, content)
        main.load_rel(links.FOOTER, self._part("word/footer1", kinds.WML_FOOTER, self._footer()), FOOTER)
        for number, image in enumerate(self._images, 1):
            main.load_rel(links.IMAGE, image, _image_id(number))
        for name, kind, link, root in (
            ("styles", kinds.WML_STYLES, links.STYLES, styles(page, self._document.locale)),
            ("numbering", kinds.WML_NUMBERING, links.NUMBERING, numbering(page)),
            ("settings", kinds.WML_SETTINGS, links.SETTINGS, self._settings()),
        ):
            main.relate_to(self._part(f"word/{name}", kind, root), link)
        core = self._part(
            "docProps/core", kinds.OPC_CORE_PROPERTIES, self._core(), ("cp", "dc", "dcterms", "xsi")
        )
        self._package.relate_to(main, links.OFFICE_DOCUMENT)
        self._package.relate_to(core, links.CORE_PROPERTIES)
        file = BytesIO()
        self._package.save(file)
        return _without_timestamps(file)

    def _part(self, name: str, kind: str, root: Element, prefixes: Iterable[str] = _WORD_PREFIXES) -> Part:
        root.attrib |= {f"xmlns:{prefix}": nsmap[prefix] for prefix in prefixes}
        return Part(
            PackURI(f"/{name}.xml"), kind, tostring(root, "UTF-8", xml_declaration=True), self._package
        )

    def _footer(self) -> Element:
        number = field("PAGE", run("1"))
        if self._page.thesis:
            return w("ftr", paragraph("Footer", number))
        first, *others = self._document.footer or [shortened(str(self._document.title), 70)]
        numbered = paragraph("Footer", run(first), tab(), number, run(" / "), field("NUMPAGES", run("1")))
        return w("ftr", numbered, [paragraph("Footer", run(line)) for line in others])

    def _settings(self) -> Element:
        layout = self._document.layout
        # Without this mode, Word opens the file as one from 2007.
        mode = w(
            "compatSetting", name="compatibilityMode", uri="http://schemas.microsoft.com/office/word", val=15
        )
        return w(
            "settings",
            w("updateFields", val="true") if layout.lists or layout.contents else None,
            w("compat", mode),
            w("themeFontLang", val=self._document.locale),
        )

    def _core(self) -> Element:
        document = self._document
        texts = {"title": str(document.title), "creator": document.author, "language": document.locale}
        core = node("cp:coreProperties", (leaf(f"dc:{tag}", text) for tag, text in texts.items() if text))
        if document.time:
            for tag in ("dcterms:created", "dcterms:modified"):
                core.append(leaf(tag, f"{document.time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}"))
                core[-1].set("xsi:type", "dcterms:W3CDTF")
        return core


def _image_id(number: int) -> str:
    return f"rId{number + 1}"


def _without_timestamps(archive: BytesIO) -> bytes:
    """Returns the zip file without the times at which its parts were written."""
    file = BytesIO()
    with ZipFile(archive) as source, ZipFile(file, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return file.getvalue()
