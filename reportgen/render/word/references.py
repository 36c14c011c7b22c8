"""Numbers that Word keeps up to date: captions, the references to them, and the lists of both."""

from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from reportgen.document.model.blocks import Block, Figure, Formula, Heading, Table
from reportgen.language.rich import Span, Text
from reportgen.language.values import Label
from reportgen.render.word.markup import Child, field, field_end, field_start, paragraph, run, tab, w

Target = Heading | Table | Figure | Formula


class References:
    def __init__(self, blocks: Sequence[Block]) -> None:
        targets = [b for b in blocks if isinstance(b, Heading) or (isinstance(b, Target) and b.label)]
        # A heading may share its key with a table.
        self._ids = {(type(block), block.key): number for number, block in enumerate(targets, 1)}
        self._labelled = {block.key: block for block in targets if not isinstance(block, Heading)}

    def text(self, text: Text, style: str = "", properties: Child = None) -> Iterator[Child]:
        """Yields the runs of a text, with fields for its references to tables, figures and formulas."""
        for span in text:
            target, mention = self._labelled.get(span.ref), span.source
            if target and target.number and isinstance(mention, Label):
                # A formula's bookmark holds only its number.
                before = mention.before.removesuffix(target.number.before)
                after = mention.after.removeprefix(target.number.after)
                shown = run(span._replace(text=target.label), style, properties)
                yield run(span._replace(text=before), style, properties) if before else None
                yield field(rf"REF {self._name(target)} \h \* MERGEFORMAT", shown)
                yield run(span._replace(text=after), style, properties) if after else None
            else:
                yield run(span, style, properties)

    def mention(self, block: Table) -> Child:
        return field(rf"REF {self._name(block)} \h \* MERGEFORMAT", run(Span(block.label, bold=True)))

    def bookmarked(self, block: Target, content: Child) -> Child:
        number = self._ids[type(block), block.key]
        return [w("bookmarkStart", id=number, name=self._name(block)), content, w("bookmarkEnd", id=number)]

    def label(self, block: Table | Figure | Formula) -> Child:
        """Returns a label such as "Tabel 4.1", whose last number is a field."""
        label, bold = block.number, not isinstance(block, Formula)
        assert label
        # Pasted into a thesis, a chapter still counts from 1.
        restart = r" \r 1" if label.chapter and label.place == 1 else ""
        number = field(rf"SEQ {_sequence(block)} \* ARABIC{restart}", run(Span(str(label.place), bold=bold)))
        before, after = (
            run(Span(text, bold=bold)) if text else None
            for text in (label.before + label.chapter, label.after)
        )
        return self.bookmarked(block, [before, number, after])

    def listing(
        self, blocks: Sequence[Heading] | Sequence[Table] | Sequence[Figure], depth: int = 2
    ) -> Iterator[Element]:
        """Yields a list of contents, tables or figures, with page numbers as fields for Word to fill in."""
        words: Child
        for block in blocks:
            if isinstance(block, Heading):
                style, instruction = f"Toc{block.level}", rf'TOC \o "1-{depth}" \h \z'
                words = [[run(block.number), tab()] if block.number else None, map(run, block.text)]
            else:
                style, instruction = "TableOfFigures", rf'TOC \h \z \c "{_sequence(block)}"'
                words = [run(f"{block.label} "), map(run, block.caption)]
            name = self._name(block)
            yield paragraph(
                style,
                field_start(instruction) if block is blocks[0] else None,
                w("hyperlink", words, tab(), field(rf"PAGEREF {name} \h", run("")), anchor=name),
                field_end() if block is blocks[-1] else None,
            )

    def _name(self, block: Target) -> str:
        return f"_Ref{900_000_000 + self._ids[type(block), block.key]}"


def _sequence(block: Table | Figure | Formula) -> str:
    """Returns the caption's own word, such as "Tabel", which is what Word calls its counter."""
    return "".join(filter(str.isalpha, block.label)) or ("Equation" if isinstance(block, Formula) else "Item")
