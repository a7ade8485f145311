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

/// The item whose name is a slip of the finger from `typed`: one letter, or two in a long name. Of equals, the first.
pub fn nearest<Name: AsRef<str>, Item>(typed: &str, known: impl IntoIterator<Item = (Name, Item)>) -> Option<Item> {
    const LONG_NAME: usize = 7;
    let typed = squash(typed);
    let slips = |name: &str| {
        let name = squash(name);
        let [own, other] = [&typed, &name].map(|text| text.chars().count());
        let most = if own.min(other) >= LONG_NAME { 2 } else { 1 };
        let distance = (own.abs_diff(other) <= most).then(|| strsim::osa_distance(&typed, &name))?;
        (distance <= most && distance < own.max(other)).then_some(distance)
    };
    let near = known.into_iter().filter_map(|(name, item)| Some((slips(name.as_ref())?, item)));
    near.min_by_key(|own| own.0).map(|own| own.1)
}

/// The end of a message about an unknown name. It is empty if no known name is near.
pub fn did_you_mean<Name: AsRef<str>>(typed: &str, known: impl IntoIterator<Item = Name>) -> String {
    let known = known.into_iter().map(|name| (name.as_ref().to_owned(), name));
    nearest(typed, known).map(|name| format!(" (did you mean \"{}\"?)", name.as_ref())).unwrap_or_default()
}
