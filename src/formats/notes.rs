//! What an import says of itself.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notes {
    /// What was done.
    pub facts: Vec<String>,
    /// Whatever was left out or guessed.
    pub warnings: Vec<String>,
}

/// The first few in quotes, and a count of the rest.
pub fn quoted<Name: std::fmt::Display>(names: impl IntoIterator<Item = Name>) -> String {
    const LISTED: usize = 24;
    let mut names = names.into_iter();
    let listed = Vec::from_iter(names.by_ref().take(LISTED).map(|name| format!("\"{name}\""))).join(", ");
    match names.count() {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}

const FLAGS_START: &str = " [with ";

/// How a command is told what a message asks for. It ends a sentence.
pub fn flags(how: impl std::fmt::Display) -> String {
    format!("{FLAGS_START}{how}]")
}

pub fn has_flags(message: &str) -> bool {
    message.contains(FLAGS_START)
}

/// A flag with its value, quoted so that it can be typed as it stands.
pub fn with_value(flag: &str, value: &str) -> String {
    let joint = if value.starts_with('-') { '=' } else { ' ' };
    match shlex::try_quote(value) {
        Ok(quoted) if value.contains(['"', '$', '`', '\\', '!']) => format!("{flag}{joint}{quoted}"),
        _ => format!("{flag}{joint}\"{value}\""),
    }
}

/// A message for the editor, where the preview has a control for each flag.
pub fn without_flags(message: &str) -> String {
    let cut = |(before, rest): (&str, &str)| Some(format!("{before}{}", rest.rsplit_once(']')?.1));
    message.split_once(FLAGS_START).and_then(cut).unwrap_or_else(|| message.to_owned())
}
