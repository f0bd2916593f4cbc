//! Tells whom a label is about. What stands under somebody else's name stays out of the user's profile.

use carryover_classify::{Class, words};
use carryover_policy::is_profile_note;

use super::blocks::COLONS;
use super::reader::Reader;

/// In the table of word vectors, other given names lie near these.
const GIVEN_NAMES: [&str; 2] =
    ["John Mary David Sarah Michael Anna Peter Laura", "Ali Ahmed Omar Raj Chen Kim Maria Jose"];
const NAME_CLOSENESS: f32 = 0.25;
const NAME_WORDS: usize = 3;

impl Reader<'_> {
    /// An id such as `ada_7` or `ada@example.com` opens with the name.
    pub(super) fn is_users_name(&self, name: &str) -> bool {
        let known = [Some(&self.scope.user_id), self.cursor.owner.as_ref(), self.cursor.name.as_ref()];
        let spellings =
            known.into_iter().flatten().flat_map(|id| id.split(['_', '@', '.']).take(1).chain([&**id]));
        spellings.into_iter().any(|it| it.to_lowercase() == name.to_lowercase())
    }

    /// Whether a note belongs in the profile. One that opens with a name does so only if that is the user's.
    pub(super) fn is_for_profile(&self, note: &str) -> bool {
        let (name, rest) = note.split_at(note.find([' ', '\'', '’']).unwrap_or(0));
        if !name.is_empty() && self.is_users_name(name) {
            return is_profile_note(&["User", rest].concat());
        }
        is_profile_note(note) && !(is_plain(name) && self.is_near_given_names(name))
    }

    /// The "Daughter Mia" of "Family: Daughter Mia: Is allergic to peanuts".
    pub(super) fn label_of_another<'n>(&self, note: &'n str) -> Option<&'n str> {
        note.rsplit(COLONS).skip(1).map(str::trim).find(|label| self.names_another(label))
    }

    /// "Daughter Mia", "My dog", "Bob's diet" and "Bob", but not "Allergic to cats".
    pub(super) fn names_another(&self, label: &str) -> bool {
        let mut is_allergen = false;
        let has_person = words(label).into_iter().any(|word| {
            let spelt = label.get(word.span).unwrap_or("");
            let owner = spelt.strip_suffix("'s").or(spelt.strip_suffix("’s"));
            is_allergen =
                word.class == Some(Class::Allergy) || (is_allergen && word.class != Some(Class::My));
            let name = owner.unwrap_or(spelt);
            let is_person = match word.class {
                Some(Class::Kin | Class::Other) => true,
                Some(Class::Pet) => !is_allergen,
                _ => owner.is_some() && self.is_name(name),
            };
            is_person && !is_user(name)
        });
        has_person || label.split(['(', '（', ',', '–', '—', ':']).next().is_some_and(|it| self.is_name(it))
    }

    /// Whether these words are a name and no more. A heading that the word table lacks counts as one.
    fn is_name(&self, text: &str) -> bool {
        let text = text.trim_matches(|c: char| !c.is_alphanumeric());
        let is_capitalised = text.split_whitespace().all(|word| word.starts_with(char::is_uppercase));
        if !is_capitalised
            || !(1..=NAME_WORDS).contains(&text.split_whitespace().count())
            || self.is_users_name(text)
        {
            return false;
        }
        let is_unknown = self.table.and_then(|table| table.vector(text)).is_none();
        is_plain(text) && (is_unknown || self.is_near_given_names(text))
    }

    fn is_near_given_names(&self, text: &str) -> bool {
        let closeness = |names| Some(self.table?.vector(text)?.cosine(&self.table?.vector(names)?));
        GIVEN_NAMES.into_iter().any(|names| closeness(names) >= Some(NAME_CLOSENESS))
    }
}

/// Whether no class of words has these. "Mia" is also Italian for "my".
fn is_plain(text: &str) -> bool {
    words(text).iter().all(|word| matches!(word.class, None | Some(Class::My)))
}

/// The MCP memory server's own prompt calls the user `default_user`.
pub fn is_user(name: &str) -> bool {
    name.eq_ignore_ascii_case("default_user") || name.eq_ignore_ascii_case("user")
}

/// "User is vegan" and "The user's name is Ada" are about the user wherever they stand.
pub fn names_user(note: &str) -> bool {
    let first = note.split([' ', '\'', '’']).find(|word| !word.eq_ignore_ascii_case("the"));
    first.is_some_and(is_user) && !note.contains(COLONS)
}

/// The same for a page that the user has written, where "I" means them too.
pub fn opens_with_user(note: &str) -> bool {
    let says_i = words(note).first().is_some_and(|first| first.class == Some(Class::I));
    names_user(note) || (says_i && !note.contains(COLONS))
}

/// "Name: Ada Byrne" and a common template's "What to call them: Ada", but not "Project name: Kite" or "Her name: Mia".
pub fn is_name_field(note: &str) -> bool {
    use Class::{Choice, Filler, First, Like, My, Name};
    let Some((label, value)) = note.split_once(COLONS) else { return false };
    let classes: Vec<_> = words(label).into_iter().map(|word| word.class).collect();
    let asks_name = classes.contains(&Some(Name))
        && classes.iter().all(|it| matches!(it, Some(Choice | Filler | First | Like | My | Name)));
    (asks_name || label.eq_ignore_ascii_case("what to call them"))
        && value.trim_start().starts_with(char::is_uppercase)
        && words(value).len() <= 2 * NAME_WORDS
        && !names_user(value.trim_start())
}
