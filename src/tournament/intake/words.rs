//! Comparing names and titles whatever their case, accents and punctuation.

/// The runs of letters and digits in `text`, in lower case and without accents.
pub(super) fn words(text: &str) -> Vec<String> {
    let plain = deunicode::deunicode_with_tofu(text, "").to_lowercase();
    plain.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The words of `text` with nothing between them, such as `fullname` for `Full name`.
pub(super) fn squashed(text: &str) -> String {
    words(text).concat()
}

/// Whether `words` has all of `run`, in its order and with nothing between.
pub(super) fn has_run(words: &[String], run: &[String]) -> bool {
    !run.is_empty() && words.windows(run.len()).any(|window| window == run)
}

pub(super) fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
