//! Gives each sentence its role, and joins neighbouring sentences into statements.

use carryover_classify::{Act, Class, Facet, Kind, request};
use carryover_text::secrets::MASK;

use crate::answer::{Asked, Reply};
use crate::layout::{Span, cut, trim};
use crate::profile::{self, PROFILE_BYTES};
use crate::sentence::{Message, Phrase, Sentence};
use crate::voice::Voice;
use crate::{Appraisal, MAX_STATEMENT_BYTES, MAX_STATEMENTS, Skip, Statement};

/// Only what is clearly task talk is dropped. Ranking weighs the rest by its worth.
const KEEP: f32 = 0.12;
/// For a short one that is about its writer by its grammar.
const KEEP_REPORT: f32 = 0.04;
const REPORT_WORDS: usize = 8;
/// For a sentence with no "I" or "my".
const KEEP_IMPERSONAL: f32 = 0.4;
/// For one that is also a question or an order.
const KEEP_REQUEST: f32 = 0.7;
const ADVICE: f32 = 0.7;
const CORRECTION: f32 = 0.45;
/// A sentence with a masked secret and no more words than this only names the secret.
const SECRET_WORDS: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Fact,
    Profile,
    /// Tells nothing, but may stay beside a fact to say what it is about.
    Talk(Skip),
    Dropped(Skip),
}

struct Part<'a> {
    sentence: &'a Sentence,
    span: Span,
    role: Role,
    appraisal: Appraisal,
}

/// What came before the message.
pub struct Context<'a> {
    pub asked: &'a Asked,
    /// The statements of the user's previous message.
    pub previous: &'a [Statement],
    /// Its words, if it only asked for something.
    pub last_request: &'a str,
}

impl Context<'_> {
    /// Whether the talk is about the user's life, so that a choice is a decision of theirs.
    fn is_own_matter(&self) -> bool {
        let wants_advice = || {
            let read = request(self.last_request);
            read.kind.of(Kind::Personal) >= ADVICE && read.facet.of(Facet::Other) < 0.7
        };
        !self.previous.is_empty() || !self.last_request.is_empty() && wants_advice()
    }
}

pub fn select(message: &Message, voices: &[Voice], context: &Context) -> Result<Vec<Statement>, Skip> {
    let mut parts: Vec<Part> = message
        .sentences
        .iter()
        .zip(voices)
        .map(|(sentence, voice)| part(message, sentence, *voice))
        .collect();
    keep_together(message, &mut parts);

    let mut runs: Vec<&[Part]> = parts.chunk_by(can_join).collect();
    let mut statements = Vec::new();
    if let Some(run) = runs.first().filter(|_| voices.first() == Some(&Voice::Own))
        && let Some(statement) = correction(message, run, context).or_else(|| answer(message, run, context))
    {
        statements.push(statement);
        runs.remove(0);
    }
    runs.into_iter().for_each(|run| gather(message, run, &mut statements));

    let profiles = statements.iter().filter(|statement| statement.profile).count();
    let mut room_for_facts = MAX_STATEMENTS.saturating_sub(profiles);
    statements.retain(|statement| {
        let fits = statement.profile || room_for_facts > 0;
        room_for_facts -= usize::from(fits && !statement.profile);
        fits
    });
    statements.truncate(MAX_STATEMENTS);
    if statements.is_empty() { Err(main_reason(message, &parts)) } else { Ok(statements) }
}

fn part<'a>(message: &Message, sentence: &'a Sentence, voice: Voice) -> Part<'a> {
    let whole = &sentence.whole;
    let most_lasting = sentence.phrases().fold(whole, |best, it| {
        if it.words.len() > 2 && it.lasting() > best.lasting() + 0.2 { it } else { best }
    });
    let part =
        |role| Part { sentence, span: whole.span.clone(), role, appraisal: (&most_lasting.read).into() };
    if let Voice::Other(reason) = voice {
        return part(Role::Dropped(reason));
    }
    if message.cut(&whole.span).contains(MASK)
        && (whole.words.len() <= SECRET_WORDS || !whole.is_first_person())
    {
        return part(Role::Dropped(Skip::Secret));
    }
    match profile::claim(message, sentence).filter(|_| voice == Voice::Own) {
        Some((span, claim)) => {
            let appraisal = Appraisal { facet: profile::facet(claim), ..(&claim.read).into() };
            Part { sentence, span, role: Role::Profile, appraisal }
        }
        None if is_worth_keeping(message, sentence) => part(Role::Fact),
        None => part(Role::Talk(kind_of_talk(message, whole))),
    }
}

fn is_worth_keeping(message: &Message, sentence: &Sentence) -> bool {
    let whole = &sentence.whole;
    let is_personal = whole.is_first_person() || whole.has(&[Class::We, Class::Kin, Class::Third]);
    let asks = message.asks(whole);
    let needed = match (is_personal, asks) {
        (true, false) if is_plain_report(whole) => KEEP_REPORT,
        (true, _) => KEEP,
        // It may be in a language that the model does not know.
        (false, false) if whole.words.len() > 2 && whole.words.iter().all(|word| word.class.is_none()) => {
            KEEP
        }
        (false, false) => KEEP_IMPERSONAL,
        (false, true) => KEEP_REQUEST,
    };
    // The facet is a second opinion: task talk has none.
    let tells = if asks { whole.has(&[Class::My]) } else { whole.is_first_person() };
    let has_facet = tells && whole.read.facet.of(Facet::Other) < 0.15;
    // "When I was ten we moved to Oslo" only opens like a question.
    let is_about_self = asks
        && (message.is_question(whole) || whole.lasting() < 0.9)
        && sentence.clauses.len() == 1
        && request(message.cut(&whole.span)).kind.of(Kind::AboutSelf) >= 0.8;
    // The "tonight" of "where should I eat tonight?" is no plan.
    let is_bare_question = message.is_question(whole) && sentence.clauses.len() == 1 && whole.worth() < 0.5;
    let is_telling = if is_bare_question { whole.lasting() } else { sentence.worth() } >= needed;
    let asks_to_remember = whole.opens_with(&[Class::Remember]) && !asks && whole.words.len() > 3;
    let is_courtesy =
        whole.words.iter().all(|word| matches!(word.class, Some(Class::Thanks | Class::Please)));
    asks_to_remember || !is_courtesy && !is_about_self && (has_facet || is_telling)
}

/// "I ordered the blue sofa", but not "I tried that" or "I need an example".
fn is_plain_report(phrase: &Phrase) -> bool {
    use Class::{Edit, I, Make, My, Please, Question, That, This, We, You};
    (3..=REPORT_WORDS).contains(&phrase.words.len())
        && phrase.opens_with(&[I, My, We])
        && !phrase.has(&[Edit, Make, Please, Question, That, This, You])
}

fn kind_of_talk(message: &Message, phrase: &Phrase) -> Skip {
    if phrase.words.is_empty() || request(message.cut(&phrase.span)).kind.of(Kind::Chat) >= 0.6 {
        Skip::SmallTalk
    } else if message.is_question(phrase) || phrase.opens_with(&[Class::Question, Class::Be]) {
        Skip::Question
    } else {
        Skip::Command
    }
}

/// Keeps a profile statement with a neighbour that corrects it, or that one of the two needs for its sense.
fn keep_together(message: &Message, parts: &mut [Part]) {
    for index in 1..parts.len() {
        let Some([before, part]) = parts.get_mut(index - 1..=index) else { continue };
        let whole = &part.sentence.whole;
        if part.span.end - before.span.start > PROFILE_BYTES || !are_neighbours(before, part) {
            continue;
        }
        let corrects = whole.act(Act::Correct) >= CORRECTION;
        let refers_back = whole.opens_with(&[Class::This, Class::That]);
        let lacks_object =
            whole.has(&[Class::This, Class::Third]) && !whole.has(&[Class::Food, Class::Condition]);
        let explains_question =
            message.is_question(&before.sentence.whole) && (refers_back || whole.has(&[Class::This]));
        match (before.role, part.role) {
            (Role::Profile, Role::Fact) if corrects || refers_back => part.role = Role::Profile,
            (Role::Profile | Role::Fact, Role::Talk(_)) if corrects => part.role = before.role,
            (Role::Fact, Role::Profile) if corrects || lacks_object => before.role = Role::Profile,
            (Role::Talk(_) | Role::Fact, Role::Profile) if explains_question => {
                before.role = Role::Profile;
            }
            _ => {}
        }
    }
}

fn are_neighbours(before: &Part, after: &Part) -> bool {
    !before.sentence.before_gap && before.sentence.speaker == after.sentence.speaker
}

fn can_join(before: &Part, after: &Part) -> bool {
    let whole = &after.sentence.whole;
    are_neighbours(before, after)
        && match (before.role, after.role) {
            (Role::Fact | Role::Talk(_), Role::Fact | Role::Talk(_)) => true,
            // Two matters stay two memories, so that one can be forgotten without the other.
            (Role::Profile, Role::Profile) => {
                let is_own_matter = whole.opens_with(&[Class::I, Class::My, Class::Always, Class::Never])
                    && !whole.has(&[Class::This, Class::Third])
                    && whole.act(Act::Correct) < CORRECTION;
                !is_own_matter && after.span.end - before.span.start <= PROFILE_BYTES
            }
            _ => false,
        }
}

/// The part of a run that says something. A question beside a fact stays, as does a command before it.
fn telling<'a, 'b>(run: &'a [Part<'b>]) -> &'a [Part<'b>] {
    let is_chatter =
        |part: &Part| part.role == Role::Talk(Skip::SmallTalk) && part.sentence.whole.words.len() <= 6;
    let first = run.iter().position(|part| !is_chatter(part));
    let last = run.iter().rposition(|part| !is_chatter(part) && !is_order(part));
    first.zip(last).and_then(|(first, last)| run.get(first..=last)).unwrap_or_default()
}

fn is_order(part: &Part) -> bool {
    part.role == Role::Talk(Skip::Command) && part.sentence.whole.opens_with(&[Class::Make, Class::Edit])
}

fn is_kept(part: &&Part) -> bool {
    matches!(part.role, Role::Fact | Role::Profile)
}

fn speaker(message: &Message, part: &Part) -> Option<String> {
    part.sentence.speaker.as_ref().map(|name| message.cut(name).to_owned())
}

/// From the start of a run to the end of the last of it that is kept, or of its first sentence.
fn opening_span(run: &[Part]) -> Option<Span> {
    let first = run.first().filter(|first| !matches!(first.role, Role::Dropped(_)))?;
    let span = first.span.start..run.iter().rfind(is_kept).unwrap_or(first).span.end;
    (span.len() <= MAX_STATEMENT_BYTES / 2).then_some(span)
}

/// "Oops, I meant walnuts", after the statement that it corrects.
fn correction(message: &Message, run: &[Part], context: &Context) -> Option<Statement> {
    let span = opening_span(run)?;
    let part = run.iter().take(2).find(|part| part.sentence.act(Act::Correct) >= CORRECTION)?;
    let said_by = speaker(message, part);
    let earlier = || context.previous.iter().filter(|statement| statement.speaker == said_by);
    let corrected =
        earlier().rfind(|it| it.appraisal.facet == part.appraisal.facet).or(earlier().next_back())?;
    let text = format!("{} {}", corrected.text, message.cut(&span));
    let profile = (corrected.profile || part.role == Role::Profile) && text.len() <= 2 * PROFILE_BYTES;
    let appraisal = Appraisal { corrects: true, ..corrected.appraisal };
    (text.len() <= MAX_STATEMENT_BYTES).then_some(Statement { text, speaker: said_by, profile, appraisal })
}

fn answer(message: &Message, run: &[Part], context: &Context) -> Option<Statement> {
    let first = run.first()?;
    // What follows an answer explains it, up to the next request: "The PPO. Too many appointments to gamble."
    let is_remark = |part: &&Part| part.role == Role::Talk(Skip::Command) && !is_order(part);
    let span = opening_span(run)?;
    let remarks = run.iter().filter(|part| part.span.start >= span.end).take_while(is_remark);
    let end = remarks
        .map(|part| part.span.end)
        .take_while(|end| end - span.start <= MAX_STATEMENT_BYTES / 4)
        .last();
    let reply = Reply {
        first: first.sentence,
        span: span.start..end.unwrap_or(span.end),
        kept: run.iter().filter(is_kept).map(|part| part.appraisal).max_by_key(|it| it.lasting),
        is_own_matter: &|| context.is_own_matter(),
    };
    let answer = context.asked.answer(message, &reply)?;
    // What belongs in the profile by itself must not lose its place to a question about something else.
    (answer.profile || first.role != Role::Profile)
        .then(|| Statement { speaker: speaker(message, first), ..answer })
        .filter(|answer| answer.text.len() <= MAX_STATEMENT_BYTES)
}

fn gather(message: &Message, run: &[Part], statements: &mut Vec<Statement>) {
    let mut rest = telling(run);
    while let Some(opening) = rest.first() {
        let fits = |part: &&Part| part.span.end - opening.span.start <= MAX_STATEMENT_BYTES;
        let (taken, left) = rest.split_at(rest.iter().take_while(fits).count().max(1));
        rest = left;
        let Some(best) = taken.iter().filter(is_kept).max_by_key(|part| part.appraisal.lasting) else {
            continue;
        };
        let end = taken.last().map_or(opening.span.end, |part| part.span.end);
        divide(message.text, opening.span.start..end, |text| {
            statements.push(Statement {
                text: text.to_owned(),
                speaker: speaker(message, opening),
                profile: best.role == Role::Profile,
                appraisal: Appraisal { corrects: opening.appraisal.corrects, ..best.appraisal },
            });
        });
    }
}

/// Gives `span` in pieces that fit a statement, divided between words where there are any.
fn divide(message: &str, mut span: Span, mut emit: impl FnMut(&str)) {
    loop {
        span = trim(message, span);
        let text = cut(message, &span);
        if text.is_empty() {
            return;
        }
        let mut length = text.floor_char_boundary(MAX_STATEMENT_BYTES);
        if length < text.len() {
            length = cut(text, &(0..length)).rfind(' ').filter(|at| *at > length / 2).unwrap_or(length);
        }
        emit(cut(text, &(0..length)).trim_end());
        span.start += length;
    }
}

/// The reason that says most about a message in which every part was skipped.
fn main_reason(message: &Message, parts: &[Part]) -> Skip {
    let is_given = |reason: &Skip| match reason {
        Skip::Bulk if message.has_bulk => true,
        Skip::Fiction if message.has_action => true,
        _ => {
            parts.iter().any(|part| matches!(part.role, Role::Talk(it) | Role::Dropped(it) if it == *reason))
        }
    };
    [Skip::Secret, Skip::Fiction, Skip::NotOwnWords, Skip::Bulk, Skip::Question, Skip::Command]
        .into_iter()
        .find(is_given)
        .unwrap_or(Skip::SmallTalk)
}
