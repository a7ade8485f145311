//! Reading XML with errors that name the line, and writing text into it safely.

use std::fmt::Display;

use roxmltree::{Document, Node, ParsingOptions};

const MOST_NODES: u32 = 1_200_000;
/// The parser recurses into elements, so a file that nests without end would overflow the stack.
const DEEPEST: isize = 64;

pub fn parse(text: &str) -> Result<Document<'_>, String> {
    if is_too_deep(text) {
        return Err(format!("broken XML: elements are nested deeper than the limit of {DEEPEST}"));
    }
    let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
    Document::parse_with_options(text.trim_start(), options).map_err(|error| format!("broken XML: {error}"))
}

fn is_too_deep(mut text: &str) -> bool {
    let mut depth = 0;
    while let Some((_, tag)) = text.split_once('<').filter(|_| depth <= DEEPEST) {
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
        let Some(end) = skipped.map_or_else(|| tag.find(ends_the_tag), |own| tag.find(own.1)) else { break };
        if skipped.is_none() && !tag[..end].ends_with('/') {
            depth += if tag.starts_with('/') { -1 } else { 1 };
        }
        text = &tag[end..];
    }
    depth > DEEPEST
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

/// For text and for quoted attributes, in XML and in HTML.
pub fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;");
    text.replace(char::is_control, " ")
}
