"""What counts as a word, in any script."""

import polars as pl

# These scripts put no spaces between words, so each of their characters stands for a word.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
_WORD = rf"{_UNSPACED}\p{{M}}*|[\S--{_UNSPACED}]+"
_ALPHANUMERIC_WORD = rf"[{_UNSPACED}--\p{{P}}]\p{{M}}*|[\p{{L}}\p{{M}}\p{{N}}--{_UNSPACED}]+"


def words(texts: pl.Series) -> pl.Series:
    """Returns each text's words. In a script without spaces, each character is one."""
    return texts.str.extract_all(_WORD)


def normalised_words(texts: pl.Series) -> list[list[str]]:
    """Returns each text's words, case-folded and without punctuation."""
    folded = pl.Series([text.casefold() for text in texts.to_list()], dtype=pl.String)
    return words(folded.str.replace_all(r"\p{P}", "")).to_list()


def rouge_words(texts: pl.Series) -> list[list[str]]:
    """Returns each text's runs of letters and digits in lower case, as rouge-score does for English."""
    return texts.str.to_lowercase().str.extract_all(_ALPHANUMERIC_WORD).to_list()


def bleu_tokenizer(references: pl.Series) -> str:
    """Returns the name of sacreBLEU's tokenizer for these texts. None of the three downloads anything."""
    letters, unspaced, han = (
        int(references.str.count_matches(pattern).sum()) for pattern in (r"\p{L}", _UNSPACED, r"\p{Han}")
    )
    # One such character says about as much as three letters do.
    if 3 * unspaced <= letters - unspaced:
        return "13a"
    return "zh" if han > 0.9 * unspaced else "char"
