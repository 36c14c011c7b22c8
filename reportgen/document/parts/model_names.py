"""Models under the names that a chapter gives them: the column `pred_svm` holds SVM."""

import re
from collections.abc import Sequence

from reportgen.document.context import Context
from reportgen.document.model.blocks import Block
from reportgen.document.model.rewriting import reworded
from reportgen.language.rich import Text
from reportgen.results.comparison import Comparison
from reportgen.storage.stored import Stored
from reportgen.study.naming import renamed

_COLUMN_WORD = r"(y_?|hasil[ _])?(pred(icted|ictions?|iksi|s)?|prob(a|s|ability|abilitas)?|score|skor|hasil)"
_AFFIX = re.compile(rf"(?i)^{_COLUMN_WORD}[\s_.-]+(?=[^\W\d])|(?<=\w)[\s_.-]+{_COLUMN_WORD}$")
_LETTERS = re.compile(r"(?<![A-Za-z])[a-z]+(?![A-Za-z])")
_PROPER_NAME = re.compile(r"[A-Z][A-Za-z0-9-]+( [A-Z0-9][A-Za-z0-9-]*)*")
_SPELLINGS = {
    spelling.lower(): spelling
    for spelling in (
        *("AdaBoost", "AlexNet", "ANN", "ARIMA", "BART", "BERT", "BiLSTM", "CART", "CatBoost", "ConvNeXt"),
        *("DenseNet", "EfficientNet", "EfficientNetB", "EfficientNetV", "GRU", "InceptionV"),
        *("IndoBART", "IndoBERT", "mBART", "mT"),
        *("LDA", "LightGBM", "MobileNet", "MobileNetV", "OLS", "QDA", "ResNet", "RoBERTa", "SARIMA"),
        *("SMOTE", "ViT", "XGBoost", "YOLO", "YOLOv"),
    )
}


def printed_name(name: str) -> str:
    """Returns a model's name without a word such as "pred". A name that has none is as its owner wants."""
    bare = _AFFIX.sub("", name, count=1)
    if bare == name or "=" in bare:
        return bare
    return _LETTERS.sub(lambda match: _usual_spelling(match[0]), bare.replace("_", " "))


def _usual_spelling(word: str) -> str:
    is_abbreviation = not set(word) & set("aeiouy")
    return _SPELLINGS.get(word, word.upper() if is_abbreviation else word.capitalize())


def with_printed_names(ctx: Context, result: Stored) -> Stored:
    """Returns the result as it is where the document names columns, or two models would share a name."""
    if ctx.keeps("sources") or not isinstance(result, Comparison):
        return result
    names = {name: printed_name(name) for name in result.models}
    return renamed(result, names) if len(set(names.values())) == len(names) else result


def without_quoted_models(ctx: Context, blocks: Sequence[Block]) -> list[Block]:
    """Returns the blocks without quotation marks around names such as SVM or Naive Bayes.

    If one model's name needs them, as "k=7" does, all keep them.
    """
    names = set(ctx.model_names)
    if not names or not all(map(_PROPER_NAME.fullmatch, names)):
        return list(blocks)

    quoted = re.compile(f"“({'|'.join(names)})”")

    def unquoted(text: Text) -> Text:
        matches = quoted.finditer(str(text))
        marks = {place for match in matches for place in (match.start(), match.end() - 1)}
        if not marks:
            return text
        spans, start = [], 0
        for span in text:
            kept = "".join(letter for place, letter in enumerate(span.text, start) if place not in marks)
            start += len(span.text)
            if kept or span.source:
                spans.append(span._replace(text=kept))
        return Text(spans)

    return [reworded(block, unquoted) for block in blocks]
