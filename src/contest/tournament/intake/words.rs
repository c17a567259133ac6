//! Comparing names and titles whatever their case, accents and punctuation.

/// The runs of letters and digits in `text`, in lower case and without accents.
pub(super) fn words(text: &str) -> Vec<String> {
    let plain = deunicode::deunicode_with_tofu(text, "").to_lowercase();
    plain
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_owned)
        .collect()
}

/// The words of `text` with nothing between them, such as `fullname` for `Full name`.
pub(super) fn squashed(text: &str) -> String {
    words(text).concat()
}

/// Whether `words` has all of `run`, in its order and with nothing between.
pub(super) fn has_run(words: &[String], run: &[String]) -> bool {
    !run.is_empty() && words.windows(run.len()).any(|window| window == run)
}

/// What stays the same when a name is typed again in another case, with other accents or with a full stop. Unlike
/// [`squashed`], it keeps `C++` apart from `C#`, and characters such as 李 and 黎 that merely sound alike.
pub(super) fn spelling(name: &str) -> String {
    let mut spelling = String::new();
    for letter in name.trim_end_matches('.').to_lowercase().chars() {
        match deunicode::deunicode_char(letter) {
            Some(plain) if plain.len() <= 1 => spelling.push_str(plain),
            _ => spelling.push(letter),
        }
    }
    spelling
}

pub(super) fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
