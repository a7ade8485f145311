//! JSON laid out for people and for diffs: a row or a group on one line, and whole numbers without a point.

use serde::Serialize;
use serde_json::Value;

const LINE_WIDTH: usize = 120;

pub fn to_text(value: &impl Serialize) -> String {
    let value = serde_json::to_value(value).expect("our types have string keys only");
    let mut text = String::new();
    write(&value, 0, &mut text);
    text + "\n"
}

pub fn compact(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("our types have string keys only")
}

fn write(value: &Value, depth: usize, text: &mut String) {
    let line = is_flat(value).then(|| one_line(value));
    if let Some(line) = line.filter(|line| line.len() + 2 * depth <= LINE_WIDTH || !value.is_array()) {
        return text.push_str(&line);
    }
    let (open, close, entries): (_, _, Vec<_>) = match value {
        Value::Object(fields) => ('{', '}', fields.iter().map(|(key, field)| (label(key), field)).collect()),
        _ => ('[', ']', value.as_array().into_iter().flatten().map(|item| (String::new(), item)).collect()),
    };
    text.push(open);
    let mut line_start = text.len();
    for (index, (label, entry)) in entries.into_iter().enumerate() {
        text.push_str(if index > 0 { "," } else { "" });
        // Points are packed several to a line.
        if index > 0 && value.is_array() && entry.is_array() && text.len() - line_start < LINE_WIDTH - 20 {
            text.push(' ');
        } else {
            line_start = text.len();
            text.extend(["\n", &"  ".repeat(depth + 1), &label]);
        }
        write(entry, depth + 1, text);
    }
    text.extend(["\n", &"  ".repeat(depth)]);
    text.push(close);
}

/// Whether it holds no list of objects and no long list.
fn is_flat(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.len() <= 12 && items.iter().all(|item| !item.is_object() && is_flat(item)),
        Value::Object(fields) => fields.values().all(is_flat),
        _ => true,
    }
}

fn one_line(value: &Value) -> String {
    match value {
        Value::Array(items) => format!("[{}]", items.iter().map(one_line).collect::<Vec<_>>().join(", ")),
        Value::Object(fields) => {
            let fields: Vec<_> = fields.iter().map(|(key, field)| label(key) + &one_line(field)).collect();
            format!("{{{}}}", fields.join(", "))
        }
        Value::Number(number) => number.to_string().trim_end_matches(".0").to_owned(),
        _ => value.to_string(),
    }
}

fn label(key: &str) -> String {
    format!("{}: ", Value::from(key))
}
