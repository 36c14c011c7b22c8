"""What stands against a result, for the summary of any task, of a comparison and of the terminal."""

from collections import Counter
from collections.abc import Sequence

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
    sentences = []
    for severity in ("critical", "warning"):
        if alike := [finding for finding in findings if finding.severity == severity]:
            titles = _listed(ctx, _finding_titles(ctx, result, alike), len(alike))
            sentences.append(ctx.t(f"report.concerns.{severity}", count=len(alike), titles=titles))
    return joined(sentences)


def _listed(ctx: Context, titles: Sequence[Text], count: int) -> Text:
    """Returns the titles of `count` findings as one list. If some go unnamed, the last title says so."""
    *first, last = titles
    if not first or len(titles) != count:
        return joined(titles, "; ")
    return ctx.t(
        "report.concerns.two" if count == 2 else "report.concerns.many", first=joined(first, "; "), last=last
    )


def _requirements_sentence(ctx: Context, result: Evaluation | Comparison) -> Text | None:
    if announced(ctx, result):
        return None
    if failed := sum(not gate.passed for gate in result.gates):
        return ctx.t("report.concerns.failed", failed=failed)
    if ctx.keeps("sign_off"):
        return ctx.t("report.concerns.passed" if result.gates else "report.concerns.no_gates")
    return None


def _finding_titles(ctx: Context, result: Evaluation | Comparison, findings: Sequence[Finding]) -> list[Text]:
    titles = []
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.code] += 1
        if seen[finding.code] <= _MOST_OF_A_KIND:
            titles.append(_finding_title(ctx, result, finding))
    if unnamed := len(findings) - len(titles):
        titles.append(ctx.t("report.concerns.more", count=unnamed))
    return titles


def _finding_title(ctx: Context, result: Evaluation | Comparison, finding: Finding) -> Text:
    """Returns a finding's title as part of a sentence, followed by the compared models that it is about."""
    params = dict(finding.params)
    models = params.pop("of_models", None)
    if not (isinstance(result, Comparison) and isinstance(models, list)):
        return _uncapitalised(ctx.finding(finding, result)[0])
    first, *others = models
    title, _ = ctx.finding(replace(finding, params=params), result.models[first])
    return ctx.t(
        "report.concerns.of_models" if others else "report.concerns.of_model",
        title=_uncapitalised(title),
        model=ctx.quoted(first),
        others=ctx.quoted_list(others)
        if len(others) <= _MOST_OF_A_KIND
        else ctx.t("report.concerns.other_models", count=len(others)),
    )


def _uncapitalised(title: Text) -> Text:
    """Returns the title with a small first letter, unless it opens with a word such as MAPE or F1."""
    first, *rest = title
    word = first.text.partition(" ")[0]
    if not (word.isalpha() and word.istitle()):
        return title
    return Text([first._replace(text=first.text[0].lower() + first.text[1:]), *rest])
