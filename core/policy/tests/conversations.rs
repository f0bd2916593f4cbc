//! The reader, on labelled conversations.
//!
//! In the fixture, `>` opens a message of the user's and `<` one of the assistant's. "⏎" is a line break, and "␌"
//! stands between text parts. The indented lines under a message are its outcome: `private`, `forget`, its reason to
//! skip or just `skipped`, and each statement, which is the whole message unless its text follows.

use carryover_policy::{PART_BREAK, Reader, Reading, Skip};

fn outcome(message: &str, reading: &Reading) -> Vec<String> {
    let mut lines = Vec::new();
    match &reading.statements {
        Err(Skip::Private) if reading.private => lines.push("private".to_owned()),
        Err(reason) => lines.push(format!("{reason:?}")),
        Ok(statements) => {
            lines.extend(reading.forget.as_ref().map(|_| "forget".to_owned()));
            lines.extend(statements.iter().map(|it| {
                let kind = if it.profile { "profile" } else { "fact" };
                let speaker = it.speaker.as_ref().map(|name| format!(" by {name}")).unwrap_or_default();
                if it.text == message { kind.to_owned() } else { format!("{kind}{speaker}: {}", it.text) }
            }));
        }
    }
    lines
}

fn fits(message: &str, reading: &Reading, expected: &[&str]) -> bool {
    let is_quiet = !reading.private && reading.forget.is_none();
    match expected {
        [rest @ .., last] if last.starts_with("words: ") => {
            last.strip_prefix("words: ") == Some(&reading.own_words) && fits(message, reading, rest)
        }
        ["skipped"] => is_quiet && reading.statements.is_err(),
        ["no forget"] => is_quiet,
        ["no profile"] => is_quiet && !reading.statements.iter().flatten().any(|it| it.profile),
        _ => outcome(message, reading) == expected,
    }
}

#[test]
fn labelled_conversations_get_their_labels() {
    let (mut wrong, mut messages) = (Vec::new(), 0);
    for conversation in include_str!("fixtures/conversations.txt").split("\n\n").skip(1) {
        let mut reader = Reader::default();
        let mut lines = conversation.lines().peekable();
        while let Some(line) = lines.next() {
            let (role, text) = line.split_at(2);
            let text = text.replace('⏎', "\n").replace('␌', PART_BREAK);
            if role == "< " {
                reader.assistant(&text);
                continue;
            }
            let expected: Vec<&str> =
                std::iter::from_fn(|| lines.next_if(|next| next.starts_with("  "))).map(str::trim).collect();
            let reading = reader.user(&text);
            if !fits(&text, &reading, &expected) {
                wrong.push(format!("{line}\n  want {expected:?}, got {:?}", outcome(&text, &reading)));
            }
            messages += 1;
        }
    }
    assert!(messages > 80, "only {messages} messages were read");
    assert!(wrong.is_empty(), "{} of {messages} are wrong:\n{}", wrong.len(), wrong.join("\n"));
}

#[test]
fn a_stored_setting_carries_fiction_and_privacy_to_a_new_reader() {
    for (opening, reason) in [
        ("Let's role-play, I'm a pirate", Skip::Fiction),
        ("My next message is off the record", Skip::Private),
    ] {
        let mut reader = Reader::default();
        reader.user(opening);
        let stored = serde_json::to_string(&reader.setting()).unwrap();
        let mut resumed = Reader::new(serde_json::from_str(&stored).unwrap());
        assert_eq!(resumed.user("I have asthma.").statements, Err(reason));
    }
}
