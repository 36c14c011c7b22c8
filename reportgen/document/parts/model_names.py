"""Models under the names that a chapter gives them: the column `pred_svm` holds SVM."""

import re

from reportgen.document.context import Context
from reportgen.results.comparison import Comparison
from reportgen.storage.stored import Stored
from reportgen.study.naming import renamed

_COLUMN_WORD = r"(y_?)?(pred(icted|ictions?|iksi|s)?|prob(a|s|ability|abilitas)?|score|skor)"
_AFFIX = re.compile(rf"(?i)^{_COLUMN_WORD}[\s_.-]+(?=[^\W\d])|(?<=\w)[\s_.-]+{_COLUMN_WORD}$")
_LETTERS = re.compile(r"(?<![A-Za-z])[a-z]+(?![A-Za-z])")
_SPELLINGS = {
    spelling.lower(): spelling
    for spelling in (
        *("AdaBoost", "AlexNet", "ANN", "ARIMA", "BERT", "BiLSTM", "CART", "CatBoost", "ConvNeXt"),
        *("DenseNet", "EfficientNet", "EfficientNetB", "EfficientNetV", "GRU", "InceptionV", "IndoBERT"),
        *("LDA", "LightGBM", "MobileNet", "MobileNetV", "OLS", "QDA", "ResNet", "RoBERTa", "SARIMA"),
        *("SMOTE", "ViT", "XGBoost", "YOLO", "YOLOv"),
    )
}


def printed_name(name: str) -> str:
    """Returns a model's name without a word such as "pred". A name that has none is as its owner wants."""
    bare = _AFFIX.sub("", name, count=1)
    if bare == name or "=" in bare:
        return bare
    return _LETTERS.sub(lambda match: _spelt(match[0]), bare.replace("_", " "))


def _spelt(word: str) -> str:
    is_abbreviation = not set(word) & set("aeiouy")
    return _SPELLINGS.get(word, word.upper() if is_abbreviation else word.capitalize())


def with_printed_names(ctx: Context, result: Stored) -> Stored:
    """Returns the result as it is where the document names columns, or two models would share a name."""
    if ctx.keeps("sources") or not isinstance(result, Comparison):
        return result
    names = {name: printed_name(name) for name in result.models}
    return renamed(result, names) if len(set(names.values())) == len(names) else result
