//! The sentences of a message, each with what the model reads in it and in its clauses.

use carryover_classify::{Act, Class, Facet, Statement, Word, Worth, statement, words};
use carryover_text::secrets::MASK;
use carryover_text::{head, tail};

use crate::layout::{self, QUOTED, Span, blank_quotations, cut, trim};
use crate::structure::{GAP, actions, passages, speaker};

/// A longer text was not typed, whoever speaks in it. Only a remark at either end of it is read.
const TYPED_BYTES: usize = 12_000;
const REMARK_BYTES: usize = 400;
const MAX_CLAUSES: usize = 12;
const FEW_SENTENCES: usize = 2;

/// A sentence or a clause.
#[derive(Clone)]
pub struct Phrase {
    pub span: Span,
    pub read: Statement,
    /// Without those in quotations. Their spans are in the message.
    pub words: Vec<Word>,
}

impl Phrase {
    pub fn new(blanked: &str, span: Span) -> Self {
        let text = cut(blanked, &span);
        let place =
            |word: Word| Word { span: span.start + word.span.start..span.start + word.span.end, ..word };
        let (words, mut read) = (words(text), statement(text));
        if let Some(first) = after_lead_in(&words) {
            read = Statement { act: read.act, ..statement(cut(text, &(first.span.start..text.len()))) };
        }
        Self { read, words: words.into_iter().map(place).collect(), span }
    }

    pub fn has(&self, classes: &[Class]) -> bool {
        self.words.iter().any(|word| word.class.is_some_and(|class| classes.contains(&class)))
    }

    pub fn opens_with(&self, classes: &[Class]) -> bool {
        let is_lead_in =
            |word: &&Word| matches!(word.class, Some(Class::Please | Class::Joint | Class::Thanks));
        let first = self.words.iter().find(|word| !is_lead_in(word));
        first.and_then(|word| word.class).is_some_and(|class| classes.contains(&class))
    }

    pub fn act(&self, act: Act) -> f32 {
        self.read.act.of(act)
    }

    pub fn lasting(&self) -> f32 {
        self.read.worth.of(Worth::Lasting)
    }

    /// The chance that it tells something of the user.
    pub fn worth(&self) -> f32 {
        1.0 - self.read.worth.of(Worth::Task)
    }

    /// Whether it is surely a lasting wish about replies.
    pub fn is_standing_wish(&self) -> bool {
        self.lasting() * self.read.facet.of(Facet::Replies) >= 0.95
    }

    pub fn is_first_person(&self) -> bool {
        self.has(&[Class::I, Class::My, Class::Me])
    }
}

#[derive(Clone)]
pub struct Sentence {
    pub whole: Phrase,
    /// At least one.
    pub clauses: Vec<Phrase>,
    pub speaker: Option<Span>,
    pub opens_paragraph: bool,
    /// Code, an action or something that was taken out comes next, so it cannot be joined to the next sentence.
    pub before_gap: bool,
}

impl Sentence {
    pub fn new(blanked: &str, span: Span) -> Self {
        let whole = Phrase::new(blanked, span);
        let spans = clauses(blanked, &whole);
        let clauses = match spans.len() {
            0 | 1 => vec![whole.clone()],
            _ => spans.into_iter().map(|span| Phrase::new(blanked, span)).collect(),
        };
        Self { whole, clauses, speaker: None, opens_paragraph: false, before_gap: false }
    }

    pub fn phrases(&self) -> impl Iterator<Item = &Phrase> {
        [&self.whole].into_iter().chain(&self.clauses)
    }

    /// The chance of `act`. A clause can raise it halfway, since a long sentence dilutes a short request.
    pub fn act(&self, act: Act) -> f32 {
        (self.whole.act(act) + self.phrases().map(|phrase| phrase.act(act)).fold(0.0, f32::max)) / 2.0
    }

    /// The same for the chance that it tells something of the user.
    pub fn worth(&self) -> f32 {
        let telling = self.clauses.iter().filter(|clause| clause.words.len() > 2);
        (self.whole.worth() + telling.map(Phrase::worth).fold(self.whole.worth(), f32::max)) / 2.0
    }
}

/// The user's own text of one message, read.
pub struct Message<'a> {
    pub text: &'a str,
    /// The same, byte for byte as long, with its quotations blanked.
    pub blanked: String,
    pub sentences: Vec<Sentence>,
    /// It holds code, logs or more text than anybody types.
    pub has_bulk: bool,
    /// It has a stage direction of several words.
    pub has_action: bool,
    /// It is one quotation from end to end, which is read although its "I" may be anybody.
    pub is_quotation: bool,
}

impl<'a> Message<'a> {
    pub fn read(text: &'a str) -> Self {
        let mut blanked = blank_quotations(text);
        let is_quotation = blanked.trim().chars().all(|c| c == QUOTED);
        if is_quotation {
            text.clone_into(&mut blanked);
        }
        // To the model, the mask would read as the word "secret".
        let blanked = blanked.replace(MASK, &"x".repeat(MASK.len()));
        let has_bulk = text.len() > TYPED_BYTES;
        let mut message =
            Self { text, blanked, sentences: Vec::new(), has_bulk, has_action: false, is_quotation };
        for block in blocks(text) {
            let (passages, has_code) = passages(cut(text, &block));
            message.has_bulk |= has_code;
            for passage in passages {
                message.read_passage(block.start + passage.start..block.start + passage.end);
            }
        }
        message
    }

    fn read_passage(&mut self, passage: Span) {
        let mut start = passage.start;
        for action in actions(cut(self.text, &passage)) {
            let action = passage.start + action.start..passage.start + action.end;
            self.has_action |= cut(self.text, &action).contains(' ');
            self.read_prose(start..action.start);
            start = action.end;
        }
        self.read_prose(start..passage.end);
    }

    fn read_prose(&mut self, prose: Span) {
        let mut name = None;
        for mut span in layout::sentences(&self.blanked, &prose) {
            let before = cut(self.text, &(0..span.start)).trim_end_matches(' ');
            if before.is_empty() || before.ends_with('\n') {
                let line = cut(self.text, &(span.start..prose.end)).lines().next().unwrap_or_default();
                let found = speaker(line).filter(|(_, length)| *length < span.len());
                name = found.and_then(|(name, _)| {
                    line.find(name).map(|at| span.start + at..span.start + at + name.len())
                });
                span.start += found.map_or(0, |(_, length)| length);
            }
            let opens_paragraph = before.ends_with("\n\n");
            let sentence = Sentence::new(&self.blanked, span);
            self.sentences.push(Sentence { speaker: name.clone(), opens_paragraph, ..sentence });
        }
        if let Some(last) = self.sentences.last_mut() {
            last.before_gap = prose.end < self.text.len();
        }
    }

    /// The chance of `act` in its opening as a whole, for an act that is spread over several sentences.
    pub fn act(&self, act: Act) -> f32 {
        statement(&self.blanked).act.of(act)
    }

    pub fn cut(&self, span: &Span) -> &'a str {
        cut(self.text, span)
    }

    /// Each sentence of such a message is one more chance of a false alarm.
    pub fn has_many_sentences(&self) -> bool {
        self.sentences.len() > FEW_SENTENCES
    }

    /// Whether the phrase is a question or an order.
    pub fn asks(&self, phrase: &Phrase) -> bool {
        self.is_question(phrase) || phrase.opens_with(&[Class::Question, Class::Make, Class::Edit])
    }

    pub fn is_question(&self, phrase: &Phrase) -> bool {
        let text = cut(&self.blanked, &phrase.span);
        text.trim_end_matches(|c: char| !c.is_alphanumeric() && !"?？؟".contains(c))
            .ends_with(['?', '？', '؟'])
    }
}

/// The word after an opening "but" or "thanks, but". To the model, those make a fact sound like a remark on its answer.
fn after_lead_in(words: &[Word]) -> Option<&Word> {
    let acknowledges = |word: &&Word| matches!(word.class, Some(Class::Yes | Class::Thanks | Class::Please));
    let mut rest = words.iter().skip_while(acknowledges);
    rest.next().filter(|word| word.class == Some(Class::Joint)).and(rest.next())
}

/// The stretches of `text` to read: those between gaps, or the remarks around a long paste.
fn blocks(text: &str) -> Vec<Span> {
    if text.len() > TYPED_BYTES {
        let text = text.trim_end();
        let first = head(text, REMARK_BYTES).find("\n\n").map(|end| 0..end);
        let ending = tail(text, REMARK_BYTES);
        let last = ending.rfind("\n\n").map(|at| text.len() - ending.len() + at..text.len());
        return first.into_iter().chain(last).collect();
    }
    let mut start = 0;
    let spans = text.split(GAP).map(|block| {
        let span = start..start + block.len();
        start = span.end + GAP.len();
        span
    });
    spans.collect()
}

/// Cuts a sentence at pauses and conjunctions. A single word, such as an item of a list, is no clause.
fn clauses(blanked: &str, sentence: &Phrase) -> Vec<Span> {
    let mut starts = vec![sentence.span.start];
    let mut length = 1;
    for (index, pair) in sentence.words.windows(2).enumerate() {
        let [previous, word] = pair else { continue };
        let between = cut(blanked, &(previous.span.end..word.span.start));
        let pauses = between.contains([',', ';', ':', '(', '—', '–', '،', '，', '、', '；', '：', '…'])
            || between.contains(" - ")
            || between.contains("..");
        let is_last = index + 2 == sentence.words.len();
        if (pauses || word.class == Some(Class::Joint))
            && length > 1
            && !is_last
            && starts.len() < MAX_CLAUSES
        {
            starts.push(word.span.start - usize::from(between.ends_with('(')));
            length = 0;
        }
        length += 1;
    }
    let ends = starts.iter().skip(1).copied().chain([sentence.span.end]);
    starts.iter().zip(ends).map(|(&start, end)| trim(blanked, start..end)).collect()
}
