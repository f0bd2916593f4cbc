//! Finds statements that say the same thing in nearly the same words.
//!
//! Any similarity score would join "I have two cats" to "I have three cats" once the sentences are long
//! enough. So each text is reduced to a wording that leaves out only what cannot change its meaning, and
//! texts join when their wordings are equal. Equality is transitive, so nothing joins through a chain.

use std::collections::HashMap;

use crate::{fold, is_word_char};

/// Stands for any punctuation between clauses. "No, coffee" is not "No coffee".
const PAUSE: &str = ",";
const FILLERS: [&str; 7] = ["the", "also", "actually", "honestly", "please", "btw", "fyi"];
/// Fillers too, except after a negation: "not very hot" is not "not hot".
const INTENSIFIERS: [&str; 4] = ["really", "very", "truly", "absolutely"];
const NEGATIONS: [&str; 5] = ["not", "no", "never", "nor", "without"];
const ENGLISH_WORDS: [&str; 7] = ["I", "My", "my", "the", "is", "are", "with"];

/// Groups of two or more indices into `texts` whose statements say the same thing. Each group is
/// ascending, and the groups are ordered by their first index.
pub fn clusters(texts: &[&str]) -> Vec<Vec<usize>> {
    let mut groups: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, text) in texts.iter().enumerate() {
        groups.entry(wording(text)).or_default().push(index);
    }
    groups.remove("");
    let mut groups: Vec<_> = groups.into_values().filter(|group| group.len() > 1).collect();
    groups.sort_unstable();
    groups
}

/// The words and symbols of `text` that carry its meaning, in order.
fn wording(text: &str) -> String {
    let english = text.split(|c| !is_letter(c)).any(|word| ENGLISH_WORDS.contains(&word));
    let mut wording = Wording::default();
    let mut previous = ' ';
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|c| !is_letter(c)).unwrap_or(rest.len()).max(first.len_utf8());
        let (token, after) = rest.split_at_checked(length).unwrap_or((rest, ""));
        let next = after.chars().next().unwrap_or(' ');
        if is_letter(first) {
            wording.push_word(token, previous, english);
        } else if let Some(symbol) = symbol(previous, token, next) {
            wording.push(symbol);
        }
        previous = token.chars().next_back().unwrap_or(first);
        rest = after;
    }
    wording.finish()
}

fn is_letter(c: char) -> bool {
    is_word_char(c) || ('\u{300}'..='\u{36f}').contains(&c)
}

/// What a character between words counts as. Signs, currencies, emoji and question marks all count.
fn symbol(previous: char, token: &str, next: char) -> Option<&str> {
    match token {
        _ if token.trim().is_empty() || token == "\u{feff}" => None,
        // As in 3.5, .env, -5, != and 6'.
        "." | "!" if next.is_ascii_graphic() && !".!\"')".contains(next) => Some(token),
        "," | ":" | "-" if next.is_numeric() && (previous.is_numeric() || token == "-") => Some(token),
        "'" | "\"" | "’" | "”" if previous.is_numeric() => Some(token),
        "-" if previous.is_alphabetic() && next.is_alphabetic() => None,
        "'" | "\"" | "‘" | "’" | "“" | "”" | "«" | "»" | "¡" | "¿" => None,
        "." | "," | ";" | ":" | "!" | "…" | "—" | "。" | "，" | "、" | "！" | "،" | "।" => {
            Some(PAUSE)
        }
        "&" if previous == ' ' && next == ' ' => Some("and"),
        _ => Some(token),
    }
}

/// A word in lower case. Outside English an accent can be all that tells two words or tenses apart
/// ("papa" and "papá", "hablo" and "habló"), so there it stays.
fn spelling(word: &str, english: bool) -> String {
    if english && word.chars().all(|c| c < '\u{180}' || !is_word_char(c)) {
        return fold(word);
    }
    word.to_lowercase()
}

#[derive(Default)]
struct Wording {
    tokens: Vec<String>,
}

impl Wording {
    fn last(&self) -> &str {
        self.tokens.last().map_or(PAUSE, String::as_str)
    }

    fn push_word(&mut self, word: &str, previous: char, english: bool) {
        let spelled = spelling(word, english);
        if matches!(previous, '\'' | '’') && self.expand_contraction(&spelled) {
            return;
        }
        match spelled.as_str() {
            "im" => self.push_all(&["i", "am"]),
            "dont" => self.push_all(&["do", "not"]),
            "doesnt" => self.push_all(&["does", "not"]),
            "cannot" | "cant" => self.push_all(&["can", "not"]),
            // A capital makes it a name, as in "my blood type is A positive".
            "a" | "the" if matches!(word, "A" | "The") && self.last() != PAUSE => self.push(word),
            // 10 Mb is not 10 MB.
            _ if word.len() == 2
                && word.ends_with(['b', 'B', 'W'])
                && self.last().ends_with(char::is_numeric) =>
            {
                self.push(word)
            }
            filler if FILLERS.contains(&filler) => {}
            filler if INTENSIFIERS.contains(&filler) && !self.is_negated() => {}
            _ => self.push(&spelled),
        }
    }

    fn is_negated(&self) -> bool {
        self.tokens.iter().rev().take(3).any(|token| NEGATIONS.contains(&token.as_str()))
    }

    /// Spells out what follows an apostrophe. "'d" and a noun's "'s" are ambiguous, and stay.
    fn expand_contraction(&mut self, ending: &str) -> bool {
        let word = match ending {
            "m" if self.last() == "i" => "am",
            "re" => "are",
            "ve" => "have",
            "ll" => "will",
            "s" if ["he", "she", "it", "that", "there"].contains(&self.last()) => "is",
            "t" if self.last().ends_with('n') => {
                let negated = self.tokens.pop().unwrap_or_default();
                self.push(match negated.as_str() {
                    "can" => "can",
                    "won" => "will",
                    verb => verb.strip_suffix('n').unwrap_or(verb),
                });
                "not"
            }
            _ => return false,
        };
        self.push(word);
        true
    }

    fn push_all(&mut self, tokens: &[&str]) {
        tokens.iter().for_each(|token| self.push(token));
    }

    fn push(&mut self, token: &str) {
        let is_redundant = match self.tokens.as_slice() {
            [] => token == PAUSE,
            [.., last] if last == PAUSE => [PAUSE, "and", "but", "so"].contains(&token),
            // "I am a vegan" is "I am vegan", but "a few" is not "few", nor "a 5" "5".
            [.., verb, article] if ["a", "an"].contains(&article.as_str()) => {
                ["am", "is"].contains(&verb.as_str())
                    && token.starts_with(char::is_alphabetic)
                    && !["few", "little", "positive", "negative"].contains(&token)
            }
            _ => false,
        };
        if is_redundant && self.tokens.pop().is_none() {
            return;
        }
        self.tokens.push(token.to_owned());
    }

    fn finish(mut self) -> String {
        if self.last() == PAUSE {
            self.tokens.pop();
        }
        self.tokens.join(" ")
    }
}
