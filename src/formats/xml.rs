//! Reading XML with errors that name the line, and writing text into it safely.

use std::fmt::Display;

use roxmltree::{Document, Node, ParsingOptions};

const MOST_NODES: u32 = 1_200_000;
/// The parser recurses into elements, so a file that nests without end would overflow the stack.
const DEEPEST: isize = 64;

/// A `DOCTYPE` that only names a file is passed over, and the file is not read.
pub fn parse(text: &str) -> Result<Document<'_>, String> {
    check_tags(text)?;
    let options = ParsingOptions { nodes_limit: MOST_NODES, allow_dtd: true, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options).map_err(|error| format!("broken XML: {error}"))
}

/// Refuses what the parser would recurse into or expand without end.
fn check_tags(mut text: &str) -> Result<(), String> {
    let mut depth = 0;
    while let Some((_, tag)) = text.split_once('<') {
        let skipped = [("!--", "-->"), ("![CDATA[", "]]>"), ("?", "?>")].into_iter().find(|own| tag.starts_with(own.0));
        let mut quote = None;
        let ends_the_tag = |own: char| {
            quote = if quote.is_none() {
                Some(own).filter(|own| ['"', '\''].contains(own))
            } else {
                quote.filter(|&open| open != own)
            };
            quote.is_none() && own == '>'
        };
        let end = skipped.map_or_else(|| tag.find(ends_the_tag), |own| tag.find(own.1));
        let inside = &tag[..end.unwrap_or(tag.len())];
        if tag.starts_with("!DOCTYPE") {
            if inside.split_once('[').is_some_and(|own| own.1.trim() != "]") {
                return Err("its DOCTYPE has definitions of its own, which are not read; delete it".to_owned());
            }
        } else if skipped.is_none() && !inside.ends_with('/') {
            depth += if tag.starts_with('/') { -1 } else { 1 };
        }
        if depth > DEEPEST {
            return Err(format!("broken XML: elements are nested deeper than the limit of {DEEPEST}"));
        }
        text = &tag[inside.len()..];
    }
    Ok(())
}

pub fn children<'a>(node: Node<'a, 'a>, tag: &'static str) -> impl Iterator<Item = Node<'a, 'a>> {
    node.children().filter(move |child| child.tag_name().name().eq_ignore_ascii_case(tag))
}

pub fn at(node: Node, cause: impl Display) -> String {
    format!("line {}: {cause}", node.document().text_pos_at(node.range().start).row)
}

pub fn required<'a>(node: Node<'a, 'a>, attribute: &str) -> Result<&'a str, String> {
    node.attribute(attribute).ok_or_else(|| at(node, format_args!("<{}> has no {attribute}", node.tag_name().name())))
}

/// For text and for quoted attributes, in XML and in HTML. XML has no way to write U+FFFE, U+FFFF or most controls.
pub fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace(char::is_control, " ").replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
