//! Finds requests to forget, and requests not to keep.

use carryover_classify::{Act, Class, Word};
use serde::{Deserialize, Serialize};

use crate::Skip;
use crate::forget::{ForgetRequest, alludes, is_topic};
use crate::layout::Span;
use crate::sentence::{Message, Phrase, Sentence};
use crate::voice::Voice;
use crate::wording::Wording;

/// A request in a role-play is more likely a line of it.
const FORGET_IN_FICTION: f32 = 0.97;
const DOUBTFUL_FORGET: f32 = 0.3;
/// A longer sentence with none of the usual words is chat, which the model knows less well.
const TERSE_BYTES: usize = 90;
const RAMBLING_WORDS: usize = 14;

/// Which later messages are not to be kept.
#[derive(Clone, Copy, Default, PartialEq, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Privacy {
    #[default]
    None,
    Next,
    Conversation,
}

/// What a message asks of memory.
#[derive(Default)]
pub struct Wishes {
    pub private: bool,
    pub later: Privacy,
    pub forget: Option<ForgetRequest>,
    /// Beside a request to forget, what the user says in its place.
    pub replacement: Option<Span>,
}

pub fn wishes(message: &Message, voices: &[Voice]) -> Wishes {
    let spoken = || message.sentences.iter().zip(voices).enumerate();
    let forgets = spoken().find(|(_, (sentence, voice))| match voice {
        Voice::Own => asks_to_forget(sentence),
        Voice::Other(Skip::Fiction) => {
            asks_to_forget(sentence) && sentence.whole.act(Act::Forget) >= FORGET_IN_FICTION
        }
        _ => false,
    });
    // In doubt it is honoured, so it also counts at the end of a paste.
    let private = spoken().find(|(index, (sentence, voice))| {
        let may_be_own = !matches!(voice, Voice::Other(Skip::Bulk | Skip::NotOwnWords));
        (may_be_own || *index == 0 || index + 1 == voices.len())
            && asks_not_to_keep(sentence, message.has_many_sentences())
    });

    let mut wishes = Wishes { private: private.is_some(), ..Wishes::default() };
    if let Some((index, _)) = forgets {
        forget(message, index, &mut wishes);
    } else if let Some((index, (Sentence { whole, .. }, voice))) = private {
        let told =
            message.sentences.iter().flat_map(|it| &it.whole.words).filter(|word| is_topic(word)).count();
        let points_ahead = whole.has(&[Class::Next]);
        if whole.has(&[Class::Chat]) {
            wishes.later = Privacy::Conversation;
        } else if (told == 0 || told <= 2 && alludes(message.text, whole))
            && !points_ahead
            && whole.has(&[Class::That, Class::Earlier])
        {
            // "Don't save that" comes too late for the message that it means.
            wishes.forget = (*voice == Voice::Own).then(|| ForgetRequest::new(message.text, whole, whole));
        } else if told <= usize::from(points_ahead) && !message.has_bulk {
            wishes.later = Privacy::Next;
        } else if *voice == Voice::Own && may_mean_a_memory(message, whole) {
            forget(message, index, &mut wishes);
            wishes.forget = wishes.forget.take().map(ForgetRequest::in_doubt);
        }
    }
    wishes
}

/// "I'd rather you didn't keep that I have lupus" may mean a memory as well as its own message. "Don't save my
/// score" must, since its message has nothing to keep.
fn may_mean_a_memory(message: &Message, request: &Phrase) -> bool {
    let tells_nothing = || message.sentences.iter().flat_map(Sentence::phrases).all(|it| it.lasting() < 0.5);
    Wording::of(request) == Wording::Plain && (request.act(Act::Forget) >= DOUBTFUL_FORGET || tells_nothing())
}

fn asks_to_forget(sentence: &Sentence) -> bool {
    // "Forget it" is a request by itself and none in "forget it, just use a loop". So a clause needs an object.
    let names_object =
        |clause: &&Phrase| clause.has(&[Class::Told, Class::Memory]) || clause.words.iter().any(is_topic);
    let clause =
        sentence.clauses.iter().filter(names_object).map(|it| it.act(Act::Forget)).fold(0.0, f32::max);
    let whole = &sentence.whole;
    let needed = match Wording::of(whole) {
        _ if whole.is_standing_wish() => return false,
        Wording::Plain => 0.62,
        Wording::Loose => 0.85,
        Wording::None if whole.span.len() <= TERSE_BYTES => 0.97,
        Wording::None | Wording::NotThis => return false,
    };
    whole.act(Act::Forget).max((whole.act(Act::Forget) + clause) / 2.0) >= needed
}

/// Leaving one message unkept costs less than withdrawing the wrong memory, so this takes less certainty.
fn asks_not_to_keep(sentence: &Sentence, is_among_many: bool) -> bool {
    let whole = &sentence.whole;
    let doubtful_forget = if asks_to_forget(sentence) { 0.0 } else { whole.act(Act::Forget) };
    // A long sentence may have "not" and "keep" by chance, unless it points at the listener or at what is said.
    let rambles = whole.words.len() > RAMBLING_WORDS
        && !whole.has(&[Class::You, Class::This, Class::Please, Class::Memory]);
    let needed = match Wording::of(whole) {
        Wording::NotThis => 0.2,
        // "Don't talk to me so formally" is to be kept.
        _ if whole.is_standing_wish() => return false,
        // "I'd like to keep a record of that" asks for the opposite.
        Wording::None if whole.has(&[Class::Keep]) && !whole.has(&[Class::Not, Class::Secret]) => 0.97,
        Wording::None if is_among_many && whole.has(&[Class::Secret]) => 0.85,
        _ if whole.has(&[Class::Secret]) => 0.3,
        Wording::Plain if is_among_many => 0.7,
        Wording::Loose | Wording::None if is_among_many => 0.95,
        Wording::Plain | Wording::Loose if rambles => 0.7,
        Wording::Plain => 0.35,
        Wording::Loose => 0.55,
        Wording::None if whole.worth() >= 0.3 || whole.opens_with(&[Class::Remember]) => return false,
        Wording::None if sentence.worth() >= 0.3 && sentence.act(Act::Private) < 0.5 => return false,
        Wording::None if whole.span.len() <= TERSE_BYTES => 0.7,
        Wording::None if whole.has(&[Class::Not]) => 0.9,
        Wording::None => return false,
    };
    sentence.act(Act::Private) + doubtful_forget >= needed
}

/// Reads the request to forget in the sentence at `index`.
fn forget(message: &Message, index: usize, wishes: &mut Wishes) -> Option<()> {
    let clauses: Vec<&Phrase> = message.sentences.iter().flat_map(|sentence| &sentence.clauses).collect();
    let sentence = message.sentences.get(index)?;
    let chance =
        |clause: &Phrase| clause.act(Act::Forget) + f32::from(clause.has(&[Class::Forget, Class::Delete]));
    let request =
        sentence.clauses.iter().reduce(|best, it| if chance(it) > chance(best) { it } else { best })?;
    let at = clauses.iter().position(|clause| clause.span == request.span)?;
    let (before, after) = clauses.split_at(at);

    let has_topic = |clause: &&&Phrase| clause.words.iter().any(is_topic);
    let recalls = |clause: &&&Phrase| {
        has_topic(clause) && (clause.has(&[Class::Told]) || Wording::of(clause) == Wording::Plain)
    };
    // In "what I told you of Ana and her divorce, delete it", the request is only the end of the topic. And what
    // follows an order of one word gives its reason.
    let is_bare_order = matches!(request.words.as_slice(), [first, second, ..]
        if message.cut(&(first.span.end..second.span.start)).contains(','));
    let opening = before.last().filter(recalls).filter(|_| opens_with_joint(request) || is_bare_order);
    let named = opening.or([&request].into_iter().find(has_topic)).or_else(|| clauses.iter().find(recalls));
    let mut topic = (*named.or_else(|| before.iter().rfind(has_topic)).unwrap_or(&request)).clone();
    // "My brother and the fine" is one topic.
    let continues = |next: &&&Phrase| {
        opens_with_joint(next)
            && next.words.len() <= 4
            && message.cut(&(topic.span.end..next.span.start)) == " "
    };
    if let Some(next) = clauses.iter().find(|next| next.span.start >= topic.span.end).filter(continues) {
        topic.words.extend(next.words.iter().cloned());
        topic.span.end = next.span.end;
    }

    let repeats = |word: &Word| topic.words.iter().any(|it| message.cut(&it.span) == message.cut(&word.span));
    let replaces = |clause: &&&Phrase| {
        let is_apart = clause.span.start >= sentence.whole.span.end;
        let is_unrelated = is_apart && !clause.has(&[Class::This, Class::That, Class::Third]) && {
            clause.read.facet.best().0 != topic.read.facet.best().0 && clause.has(&[Class::Add])
        };
        clause.span.start >= topic.span.end
            && clause.lasting() >= 0.7
            && (clause.has(&[Class::Now, Class::Oops]) || is_unrelated)
            && !clause.words.iter().any(|word| word.class.is_none() && repeats(word))
    };
    wishes.replacement = after.iter().skip(1).find(replaces).map(|clause| clause.span.clone());
    // "I have lupus. Forget that." tells the fact and takes it back in one message.
    wishes.private |= named.is_none() && topic.span.start < request.span.start && topic.worth() >= 0.5;
    let sentence = message.sentences.iter().find(|it| it.whole.span.contains(&topic.span.start))?;
    let end = wishes.replacement.as_ref().map_or(usize::MAX, |span| span.start);
    let hints = sentence.whole.words.iter().filter(|word| (topic.span.end..end).contains(&word.span.start));
    wishes.forget = Some(ForgetRequest::new(message.text, request, &topic).with_hints(message.text, hints));
    Some(())
}

fn opens_with_joint(clause: &Phrase) -> bool {
    clause.words.first().is_some_and(|word| word.class == Some(Class::Joint))
}
