"""What stands against a result, for the summary of any task, of a comparison and of the terminal."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from string import ascii_lowercase

from msgspec.structs import replace

from reportgen.document.context import Context, paragraph
from reportgen.document.model.blocks import Block, Heading, printed_metrics
from reportgen.document.views import first_model, view_of
from reportgen.language.rich import Text, joined
from reportgen.results.base import Finding
from reportgen.results.comparison import Comparison
from reportgen.results.evaluation import Evaluation

_ONLY_ABOUT_TESTS = ("no_fold_test", "pairing_assumed", "no_rows_to_pair", "few_clusters")
_MOST_OF_A_KIND = 2  # so that many columns of groups leave room for the other findings


def announced(ctx: Context, result: Evaluation | Comparison) -> bool:
    """Returns whether the verdict stands under the title. A chapter opens with its data instead."""
    has_gates = bool(result.gates) and "gates" in ctx.sections
    return has_gates and ctx.room.paged and ctx.keeps("run_notes")


def headline_sample(ctx: Context, evaluation: Evaluation) -> Text | None:
    """Returns the sentence that says which sample the main results are from, if there are several."""
    summary = evaluation.sample_summary
    return ctx.t("audit.samples.headline", sample=ctx.quoted(summary.headline)) if summary else None


def relevant_findings(ctx: Context, result: Evaluation | Comparison, body: Sequence[Block]) -> list[Finding]:
    """Returns the findings, without those about something that the document leaves out."""
    left_out = set(_ONLY_ABOUT_TESTS if ctx.intervals == "none" else ())
    if ctx.keeps("narrative"):
        left_out |= _unsupported(result, body)
    return [finding for finding in result.findings if finding.code not in left_out]


def _unsupported(result: Evaluation | Comparison, body: Sequence[Block]) -> set[str]:
    """Returns the codes of the findings that a chapter could not defend from its own pages."""
    sections = {block.key for block in body if isinstance(block, Heading) and block.level == 1}
    printed = printed_metrics(body)
    codes = set(view_of(first_model(result)).unsupported_findings(sections, printed))
    disputed = [
        finding.params["metrics"] for finding in result.findings if finding.code == "metrics_disagree"
    ]
    if not any(isinstance(keys, list) and printed.intersection(keys) for keys in disputed):
        codes.add("metrics_disagree")
    return codes


def with_concerns(
    ctx: Context,
    result: Evaluation | Comparison,
    summary: Sequence[Block],
    body: Sequence[Block],
    findings_follow: bool,
) -> list[Block]:
    """Returns the summary with a paragraph on what is wrong: first in a report, and last in a chapter."""
    findings = relevant_findings(ctx, result, body)
    if ctx.abridged and findings_follow:  # a paper's limitations give the cautions, a little further on
        findings = [finding for finding in findings if finding.severity == "critical"]
    named = concerns(ctx, result, findings)
    if ctx.keeps("sign_off"):
        named = named or ctx.t("report.concerns.none")
    text = joined([_requirements_sentence(ctx, result), named])
    if not text or not summary:
        return list(summary)
    if ctx.keeps("narrative"):
        return [*summary, paragraph(text)]
    heading, *rest = summary
    return [heading, paragraph(text, lead=True), *rest]


def concerns(ctx: Context, result: Evaluation | Comparison, findings: Sequence[Finding]) -> Text:
    """Returns a sentence that names the serious findings, and one that names the cautions.

    Empty without either.
    """
    if ctx.keeps("narrative"):
        return joined(_concerns_in_prose(ctx, result, findings))
    sentences = []
    for severity in ("critical", "warning"):
        if alike := [finding for finding in findings if finding.severity == severity]:
            titles = joined(_finding_titles(ctx, result, alike, _title_with_models), "; ")
            sentences.append(ctx.t(f"report.concerns.{severity}", count=len(alike), titles=titles))
    return joined(sentences)


def _concerns_in_prose(
    ctx: Context, result: Evaluation | Comparison, findings: Sequence[Finding]
) -> Iterator[Text]:
    """Yields a sentence for each subject, so that a rival's fault is not held against the winner."""
    is_begun = False
    for severity in ("critical", "warning"):
        by_models: dict[tuple[str, ...], list[Finding]] = {(): []}  # those on the whole result come first
        for finding in findings:
            if finding.severity == severity:
                by_models.setdefault(_models_of(result, finding), []).append(finding)
        for models, alike in by_models.items():
            if not alike:
                continue
            words = "further" if is_begun and severity == "warning" else severity
            yield ctx.t(
                f"report.concerns.{words}{'_of' if models else ''}",
                count=len(alike),
                titles=_clauses(ctx, _finding_titles(ctx, result, alike, _bare_title), len(alike)),
                models=ctx.t.listing([*map(ctx.quoted, models[:1]), *_other_models(ctx, models[1:])]),
            )
            is_begun = True


def _clauses(ctx: Context, titles: Sequence[Text], count: int) -> Text:
    """Returns the titles of `count` findings as one list. If some go unnamed, the last title says so."""
    if count == 1 or len(titles) != count:
        return joined(titles, "; ")
    # Letters show where each clause begins: "chosen on test data and test data is small" would mislead.
    lettered = [
        joined([f"({letter})", title], "\u00a0") for letter, title in zip(cycle(ascii_lowercase), titles)
    ]
    return ctx.t.listing(lettered, whole=True)


def _requirements_sentence(ctx: Context, result: Evaluation | Comparison) -> Text | None:
    if announced(ctx, result):
        return None
    if failed := sum(not gate.passed for gate in result.gates):
        return ctx.t("report.concerns.failed", failed=failed)
    if ctx.keeps("sign_off"):
        return ctx.t("report.concerns.passed" if result.gates else "report.concerns.no_gates")
    return None


def _finding_titles(
    ctx: Context,
    result: Evaluation | Comparison,
    findings: Sequence[Finding],
    title_of: Callable[[Context, Evaluation | Comparison, Finding], Text],
) -> list[Text]:
    titles = []
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.code] += 1
        if seen[finding.code] <= _MOST_OF_A_KIND:
            titles.append(title_of(ctx, result, finding))
    if unnamed := len(findings) - len(titles):
        titles.append(ctx.t("report.concerns.more", count=unnamed))
    return titles


def _models_of(result: Evaluation | Comparison, finding: Finding) -> tuple[str, ...]:
    """Returns the compared models that a finding is about. Empty if it is about the whole result."""
    models = finding.params.get("of_models")
    return tuple(models) if isinstance(result, Comparison) and isinstance(models, list) else ()


def _other_models(ctx: Context, models: Sequence[str]) -> list[Text]:
    """Returns the names of a few models, or else how many they are."""
    if len(models) > _MOST_OF_A_KIND:
        return [ctx.t("report.concerns.other_models", count=len(models))]
    return list(map(ctx.quoted, models))


def _bare_title(ctx: Context, result: Evaluation | Comparison, finding: Finding) -> Text:
    """Returns a finding's title as part of a sentence, without the names of compared models."""
    if isinstance(result, Comparison) and (models := _models_of(result, finding)):
        params = {name: value for name, value in finding.params.items() if name != "of_models"}
        finding, result = replace(finding, params=params), result.models[models[0]]
    return _uncapitalised(ctx.finding(finding, result)[0])


def _title_with_models(ctx: Context, result: Evaluation | Comparison, finding: Finding) -> Text:
    """Returns a finding's title as part of a sentence, followed by the compared models that it is about."""
    title, models = _bare_title(ctx, result, finding), _models_of(result, finding)
    if not models:
        return title
    return ctx.t(
        "report.concerns.of_models" if models[1:] else "report.concerns.of_model",
        title=title,
        model=ctx.quoted(models[0]),
        others=ctx.t.listing(_other_models(ctx, models[1:])),
    )


def _uncapitalised(title: Text) -> Text:
    """Returns the title with a small first letter, unless it opens with a word such as MAPE or F1."""
    first, *rest = title
    word = first.text.partition(" ")[0]
    if not (word.isalpha() and word.istitle()):
        return title
    return Text([first._replace(text=first.text[0].lower() + first.text[1:]), *rest])
