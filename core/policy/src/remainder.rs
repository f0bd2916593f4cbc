//! Keeps the sense of a statement that goes on after the words which are erased from it.

use carryover_classify::{Class, Word, words};
use carryover_text::fold;

use crate::layout::cut;

/// The classes of words that name what a statement is about.
const THINGS: [Class; 8] = [
    Class::Food,
    Class::Condition,
    Class::Medicine,
    Class::Pet,
    Class::Language,
    Class::Hobby,
    Class::Thing,
    Class::Tool,
];

/// What `text` still says without `erased`, if simply cutting those words out would lose that.
///
/// Without "I'm allergic to peanuts", "I'm allergic to peanuts and shellfish" still tells of shellfish. And "I have a cat
/// allergy" never said "I have a cat".
pub fn remainder(text: &str, erased: &str) -> Option<String> {
    let (said, gone) = (words(text), words(erased));
    let is_same = |(one, other): (&Word, &Word)| fold(cut(text, &one.span)) == fold(cut(erased, &other.span));
    let is_thing = |word: &Word| word.class.is_some_and(|class| THINGS.contains(&class));
    let lead = gone.iter().rposition(|word| word.class.is_some() && !is_thing(word))? + 1;
    let start = said.windows(gone.len()).position(|window| window.iter().zip(&gone).all(is_same))?;
    let (found, after) = said.get(start..)?.split_at(gone.len());
    let (item, last, next) = (found.get(lead)?, found.last()?, after.first()?);

    let gap = cut(text, &(last.span.end..next.span.start));
    let next_item = match (gap, next.class) {
        (" ", Some(Class::Allergy)) if gone.first()?.class == Some(Class::I) => return Some(text.to_owned()),
        (" " | ", ", Some(Class::Joint)) => after.get(1)?,
        (", ", _) => next,
        _ => return None,
    };
    is_thing(next_item)
        .then(|| [cut(text, &(0..item.span.start)), cut(text, &(next_item.span.start..text.len()))].concat())
}
