//! Reads a page of notes. Each list item, table row, paragraph and block of code is one note.
//!
//! A note is shown without the page around it, so it starts with the headings and items that it stood under:
//! "Allergies: kiwi". A heading with nothing under it is a note too.

use carryover_classify::{Class, words};
use carryover_model::api::MemoryKind;
use carryover_model::{Error, Result};
use carryover_policy::{Facet, appraise, is_profile_note, matters};
use carryover_text::{Timestamp, head};

use super::blocks::{BLOCK_DEPTH, BOLD_DEPTH, Block, COLONS, TITLE_WORDS, blocks};
use super::dates::dated;
use super::people::{is_user, opens_with_user};
use super::reader::Reader;

/// A longer note is divided between sentences, so that one fact does not cost a block its whole paragraph.
const NOTE_BYTES: usize = 500;
/// A longer block is a note whatever stands under it.
const LABEL_BYTES: usize = 120;
/// A longer label says more than who somebody is.
const PERSON_BYTES: usize = 40;

/// A block that others may stand under.
struct Parent<'a> {
    depth: usize,
    label: &'a str,
    at: Option<Timestamp>,
    /// Whether it, or a block above it, names somebody other than the user.
    is_of_another: bool,
    /// Whether a note has its words.
    is_kept: bool,
}

impl Reader<'_> {
    pub(super) fn markdown_file(&mut self, page: &str) -> Result<&'static str> {
        if page.contains("# Memory") && page.contains("\n  - Id: ") {
            return Err(Error::invalid(
                "`data` is the Markdown view of an export. Only the JSON can be imported.",
            ));
        }
        self.markdown(page, None).map(|()| "")
    }

    pub(super) fn markdown(&mut self, page: &str, at: Option<Timestamp>) -> Result<()> {
        let blocks = blocks(page);
        let mut above: Vec<Parent> = Vec::new();
        for (place, &Block { depth, ref text, is_code, is_labelled }) in blocks.iter().enumerate() {
            // "**Job:** nurse" ends the list under "**Hobbies:**", and goes on with "**Daughter Mia**".
            let is_of_another = above.iter().any(|it| it.depth == BOLD_DEPTH && it.is_of_another);
            self.leave(&mut above, if is_labelled && !is_of_another { BOLD_DEPTH } else { depth })?;
            let is_heading = depth < BLOCK_DEPTH;
            let has_children = blocks.get(place + 1).is_some_and(|next| next.depth > depth);
            let (date, text) = match dated(text, is_heading) {
                // A date to come is no mark of when a note was written, and neither is "Anniversary:\n- 2019-06-01".
                Some(it) if is_code || it.at > self.apart.now() => (None, text.as_str()),
                Some(it) if it.rest.is_empty() && !is_heading && !has_children => (None, it.mark),
                Some(it) => (Some(it.at), it.rest),
                None => (None, text.as_str()),
            };
            let at = date.or(above.last().map_or(at, |parent| parent.at));
            let leads_on = is_heading || (has_children && (text.is_empty() || text.ends_with(COLONS)));
            // People put a wish in bold to stress it, whatever follows.
            let is_wish =
                depth == BOLD_DEPTH && appraise(text).facet == Facet::Replies && is_profile_note(text);
            let names_another = self.names_another(text);
            // People also write remarks after a `#`, as in a script.
            let is_remark =
                is_heading && !names_another && text.ends_with('.') && words(text).len() > TITLE_WORDS;
            let is_kept = !leads_on || is_wish || is_remark || text.len() > LABEL_BYTES;
            if is_kept {
                self.notes(&mut above, pieces(text, is_code), at)?;
            }
            let label = match leads_on {
                _ if is_remark || (depth == 1 && !names_another && is_generic(text)) => "",
                // "grapefruit" means nothing without its lead-in, however long that is.
                true => pieces(text, false).pop().unwrap_or(""),
                false if text.len() <= LABEL_BYTES => text,
                false => "",
            };
            // A paragraph is about the list after it only if it says so, with a colon or a label.
            if depth != BLOCK_DEPTH || leads_on || is_labelled {
                let is_of_another = names_another || above.last().is_some_and(|it| it.is_of_another);
                above.push(Parent { depth, label, at, is_of_another, is_kept });
            }
        }
        self.leave(&mut above, 0)
    }

    /// Closes the blocks of this depth or more, and makes a note of each that labelled none.
    fn leave(&mut self, above: &mut Vec<Parent>, depth: usize) -> Result<()> {
        while let Some(Parent { label, at, is_kept, .. }) = above.pop_if(|it| it.depth >= depth) {
            let count = self.batch.memories.len();
            if !is_kept {
                self.notes(above, pieces(label, false), at)?;
            }
            // "Food allergies" is an empty section, where "Allergic to kiwi" says something.
            if let Some(memory) = self.batch.memories.get_mut(count).filter(|_| words(label).len() <= 2) {
                memory.kind = MemoryKind::Fact;
            }
        }
        Ok(())
    }

    fn notes(&mut self, above: &mut [Parent], notes: Vec<&str>, at: Option<Timestamp>) -> Result<()> {
        let labels = above.iter().map(|it| it.label.trim_end_matches([':', '：', '.']));
        let labels: Vec<_> = labels.filter(|label| !label.is_empty()).collect();
        let is_under_another = above.last().is_some_and(|it| it.is_of_another);
        for note in notes.into_iter().flat_map(|note| self.around_profile(note)).collect::<Vec<_>>() {
            let whole = [&labels, &[note][..]].concat().join(": ");
            let mut memory = self.note(&whole, at);
            let other = self.label_of_another(&whole).filter(|label| label.len() <= PERSON_BYTES);
            let is_of_another =
                (is_under_another || self.label_of_another(note).is_some()) && !opens_with_user(note);
            if is_of_another || is_blank_field(note) {
                memory.kind = MemoryKind::Fact;
                // Erasing the same words of the user's then leaves this alone.
                memory.subject = other.filter(|_| is_of_another).map(str::to_owned);
            } else if !labels.is_empty() && self.is_for_profile(note) {
                memory.kind = MemoryKind::Profile;
            }
            self.push(memory)?;
            above.iter_mut().for_each(|parent| parent.is_kept = true);
        }
        Ok(())
    }

    /// Sets the sentences for the profile apart from the rest of a long note, which every chat need not be shown.
    fn around_profile<'n>(&self, note: &'n str) -> Vec<&'n str> {
        let (mut pieces, mut start) = (Vec::new(), 0);
        for matter in matters(note).into_iter().filter(|_| note.len() > LABEL_BYTES) {
            if note.get(matter.clone()).is_some_and(|it| self.is_for_profile(it)) {
                pieces.extend([note.get(start..matter.start), note.get(matter.clone())]);
                start = matter.end;
            }
        }
        pieces.push(note.get(start..));
        pieces.into_iter().flatten().map(str::trim).filter(|piece| !piece.is_empty()).collect()
    }
}

/// "Pronouns:", or a template's "Pronouns: _(optional)_".
fn is_blank_field(note: &str) -> bool {
    let value = note.rsplit_once(COLONS).map(|(_, value)| value.trim_matches([' ', '_', '*']));
    note.len() <= LABEL_BYTES
        && value.is_some_and(|it| it.is_empty() || (it.starts_with('(') && it.ends_with(')')))
}

/// Whether a title only says that this is a page of notes: "What I know", "MEMORY.md - Long-term".
fn is_generic(title: &str) -> bool {
    use Class::{Be, Filler, Forgot, I, Keep, Me, Memory, My, Question, Remember, You};
    let title = title.split_once(".md").map_or(title, |(name, _)| name);
    let mut telling = words(title);
    telling.retain(|word| !matches!(word.class, Some(Be | Filler | I | My | Question | You)));
    !telling.is_empty()
        && telling.into_iter().all(|word| {
            matches!(word.class, Some(Forgot | Keep | Me | Memory | Remember))
                || title.get(word.span).is_some_and(is_user)
        })
}

/// A block's text, divided into notes.
fn pieces(mut text: &str, is_code: bool) -> Vec<&str> {
    let mut pieces = Vec::new();
    while text.chars().any(char::is_alphanumeric) {
        let (piece, rest) =
            text.split_at(if is_code { head(text, 16 * NOTE_BYTES).len() } else { end_of_note(text) });
        pieces.push(piece.trim());
        text = rest;
    }
    pieces
}

/// The end of the last whole sentence that fits a note, or else of the last word.
fn end_of_note(text: &str) -> usize {
    let room = head(text, NOTE_BYTES);
    let after = |mark: &str| room.rfind(mark).map(|at| at + mark.len());
    let sentence = [". ", "! ", "? ", "。"].into_iter().filter_map(after).max();
    if room.len() == text.len() { text.len() } else { sentence.or_else(|| after(" ")).unwrap_or(room.len()) }
}
