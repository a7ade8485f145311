//! Names as people write them, made comparable.

/// Without case, spaces or punctuation.
pub fn squash(text: &str) -> String {
    text.to_lowercase().chars().filter(|&own| own.is_alphanumeric() || "/%×".contains(own)).collect()
}

/// In lower case: `maxHP_2` is `max`, `hp` and `2`, and `HPMax` is `hp` and `max`.
pub fn words(text: &str) -> Vec<String> {
    let (letters, mut words) = (Vec::from_iter(text.chars()), Vec::<String>::new());
    for (at, &letter) in letters.iter().enumerate().filter(|own| own.1.is_alphanumeric()) {
        let before = at.checked_sub(1).map_or(' ', |at| letters[at]);
        let ends_capitals = letters.get(at + 1).is_some_and(|next| next.is_lowercase() && *next != 's');
        let starts = !before.is_alphanumeric()
            || before.is_numeric() != letter.is_numeric()
            || (letter.is_uppercase() && (before.is_lowercase() || ends_capitals));
        match words.last_mut().filter(|_| !starts) {
            Some(word) => word.extend(letter.to_lowercase()),
            None => words.push(letter.to_lowercase().collect()),
        }
    }
    words
}

/// Whether a list with spaces between its words has this one.
pub fn is_among(word: &str, list: &str) -> bool {
    list.split(' ').any(|own| own == word)
}
