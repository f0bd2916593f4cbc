//! Reads paired tags, such as `<context>…</context>` and `[context]…[/context]`.

use carryover_text::head;

use super::GAP;
use super::labels::{CONTEXT, INPUT, REQUEST};
use crate::layout::cut;

/// Tags that only format the words in them.
const FORMATTING: [&str; 9] = ["b", "i", "u", "em", "strong", "span", "p", "a", "inst"];
/// The search for an end tag reads the rest of the text, so only this many may fail.
const UNCLOSED: usize = 16;
const DEPTH: usize = 3;
const TAG_BYTES: usize = 500;

struct Element<'a> {
    /// The text since the previous element.
    before: &'a str,
    name: &'a str,
    content: &'a str,
}

/// The user's words: those in a tag that is named for them if there is one, or else those outside all tags.
pub fn strip(text: &str) -> String {
    strip_to(text, DEPTH)
}

fn strip_to(text: &str, depth: usize) -> String {
    let (elements, after) = elements(text);
    let inside =
        |element: &Element| if depth == 0 { GAP.to_owned() } else { strip_to(element.content, depth - 1) };
    let is_bare = after.trim().is_empty() && elements.iter().all(|element| element.before.trim().is_empty());
    let is_request = |element: &&Element| REQUEST.ends(element.name) || is_bare && INPUT.has(element.name);

    // Of several, the earlier ones are history.
    if let Some(request) = elements.iter().rfind(is_request) {
        // `<user>` may also describe the user, beside what they wrote.
        if is_bare || !request.name.eq_ignore_ascii_case("user") {
            return [GAP, &inside(request), GAP].concat();
        }
    }
    if let [wrapper] = elements.as_slice()
        && is_bare
        && !CONTEXT.ends(wrapper.name)
        && self::elements(wrapper.content).0.last().is_some_and(|last| REQUEST.ends(last.name))
    {
        return inside(wrapper);
    }
    let mut kept = String::new();
    for element in &elements {
        kept += element.before;
        if FORMATTING.iter().any(|name| name.eq_ignore_ascii_case(element.name)) {
            kept += &inside(element);
        } else {
            kept += GAP;
        }
    }
    kept + after
}

/// The outermost elements, and the text after the last.
fn elements(text: &str) -> (Vec<Element<'_>>, &str) {
    let (mut found, mut done, mut unclosed) = (Vec::new(), 0, 0);
    for (at, bracket) in text.match_indices(['<', '[']) {
        let rest = cut(text, &(at..text.len()));
        let Some((name, length)) = (at >= done).then(|| start_tag(rest)).flatten() else { continue };
        let body = cut(rest, &(length..rest.len()));
        let closed =
            (unclosed < UNCLOSED || CONTEXT.ends(name)).then(|| end_tag(body, bracket, name)).flatten();
        // A context that was cut short has lost its end tag.
        let is_cut_short =
            || bracket == "<" && CONTEXT.ends(name) && cut(text, &(done..at)).trim().is_empty();
        match closed.or_else(|| is_cut_short().then_some((body.len(), body.len()))) {
            Some((content, whole)) => {
                found.push(Element {
                    before: cut(text, &(done..at)),
                    name,
                    content: cut(body, &(0..content)),
                });
                done = at + length + whole;
            }
            None if unclosed == 2 * UNCLOSED => break,
            None => unclosed += usize::from(unclosed < UNCLOSED || CONTEXT.ends(name)),
        }
    }
    (found, cut(text, &(done..text.len())))
}

/// The name and length of the start tag that `text` opens with.
fn start_tag(text: &str) -> Option<(&str, usize)> {
    let inner = head(text, TAG_BYTES).get(1..)?;
    let name = inner.split(|c: char| !c.is_alphanumeric() && !"_-:".contains(c)).next()?;
    let rest = inner.strip_prefix(name).filter(|_| name.starts_with(char::is_alphabetic))?;
    let end = if text.starts_with('[') { rest.starts_with(']').then_some(0)? } else { rest.find('>')? };
    let attributes = cut(rest, &(0..end));
    let is_tag = attributes.is_empty() || attributes.starts_with(' ') && !attributes.ends_with('/');
    is_tag.then_some((name, name.len() + end + 2))
}

/// Where the end tag begins and ends in `body`, past any elements of the same name.
fn end_tag(body: &str, bracket: &str, name: &str) -> Option<(usize, usize)> {
    let (mut depth, mut last) = (0, None);
    for (at, _) in body.match_indices(name) {
        let (before, after) = (cut(body, &(0..at)), cut(body, &(at + name.len()..body.len())));
        if before.ends_with(bracket) && after.starts_with(['>', ']', ' ']) {
            depth += 1;
        } else if before.strip_suffix('/').is_some_and(|it| it.ends_with(bracket))
            && after.starts_with(['>', ']'])
        {
            last = Some((at - 2, at + name.len() + 1));
            if depth == 0 {
                return last;
            }
            depth -= 1;
        }
    }
    // More were opened than closed, so the last end tag closes all of them.
    last
}
