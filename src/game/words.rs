//! A game's command, split into its program and arguments. No shell runs it.

use std::path::Path;

#[derive(Clone, Copy, Debug)]
pub enum Quoting {
    /// As in `sh`.
    Unix,
    /// Backslashes and apostrophes are part of a path. Double quotes group anywhere. Single quotes group only around a
    /// whole word or an option's value; they are there because Windows PowerShell drops the double quotes in an argument.
    Windows,
}

impl Quoting {
    pub const HERE: Self = if cfg!(windows) { Self::Windows } else { Self::Unix };

    /// `None` if there are no words, or a quote is left open.
    pub fn split(self, command: &str) -> Option<Vec<String>> {
        let words = match self {
            Self::Unix => shlex::split(command),
            // The shell has taken the only quotes off a path with spaces.
            Self::Windows if Path::new(command.trim()).is_file() => Some(vec![command.trim().to_owned()]),
            Self::Windows => split_for_windows(command),
        };
        words.filter(|words| !words.is_empty())
    }
}

fn split_for_windows(command: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = command.chars().peekable();
    while let Some(letter) = letters.next() {
        let starts_a_value = word.as_ref().is_none_or(|word| word.ends_with('='));
        let ends_the_word = letters.peek().is_none_or(char::is_ascii_whitespace);
        if quote.is_none() && letter.is_ascii_whitespace() {
            words.extend(word.take());
            continue;
        }
        let word = word.get_or_insert_default();
        match (quote, letter) {
            (None, '"') => quote = Some(letter),
            (None, '\'') if starts_a_value => quote = Some(letter),
            (Some('"'), '"') => quote = None,
            (Some('\''), '\'') if ends_the_word => quote = None,
            _ => word.push(letter),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}
