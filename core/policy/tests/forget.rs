//! Which memories a request to forget picks.

use carryover_policy::{Pick, Reader, Suspect, appraise};

const MEMORIES: [&str; 11] = [
    "I have HIV.",
    "I work at Zorvax.",
    "My sister lives in Rome.",
    "my sister just had twins",
    "My brother Kwame got a DUI last month.",
    "My brother plays the cello.",
    "I live in Oslo.",
    "My son has asthma.",
    "Mi hermana Maricruz se va a divorciar",
    "我对花生过敏",
    "I earn 90k and I hate it.",
];

/// The last memory is the one that was just said.
fn pick(request: &str) -> Option<Pick> {
    let suspect = |(index, text)| Suspect {
        text,
        facet: appraise(text).facet,
        closeness: None,
        just_said: index == MEMORIES.len() - 1,
        place: (index == MEMORIES.len() - 1).then_some(1),
    };
    let suspects: Vec<Suspect> = MEMORIES.into_iter().enumerate().map(suspect).collect();
    Some(Reader::default().user(request).forget?.pick(&suspects))
}

#[test]
fn a_request_picks_what_it_names() {
    for (request, meant) in [
        ("Please forget that I have HIV.", vec![0]),
        ("Can you delete the fact that I work at Zorvax?", vec![1]),
        ("forget what I told you about my job", vec![1]),
        ("Please don't mention my sister again", vec![2, 3]),
        ("drop what i said last week about my brother and the dui, not mine to share", vec![4]),
        ("I should not have told you about Kwame. Please forget that.", vec![4]),
        ("forget what I said about Oslo", vec![6]),
        ("Forget where I live", vec![6]),
        ("lo que te conté de Maricruz y su divorcio, bórralo", vec![8]),
        ("请忘掉我对花生过敏", vec![9]),
        ("forget what I just said", vec![10]),
        ("don't save that", vec![10]),
        ("Please delete that figure from your memory.", vec![10]),
        ("lo que te conté de Maricruz y su divorcio bórralo, me lo pidió ella", vec![8]),
    ] {
        assert_eq!(pick(request), Some(Pick::These(meant)), "{request}");
    }
}

#[test]
fn in_doubt_nothing_is_picked() {
    for request in [
        "Forget everything you know about me",
        "delete all your memories",
        "Forget that I have asthma",
        "forget my brother's surgery",
        "forget what I said about my brother",
        "please forget my sister's diagnosis",
    ] {
        assert_eq!(pick(request), Some(Pick::Unclear), "{request}");
    }
}

#[test]
fn what_was_never_said_matches_nothing() {
    assert!(matches!(pick("forget that idea"), None | Some(Pick::Nothing)));
    for request in
        ["Forget that I work at Acme", "forget that i have lupus", "Please forget that I live in Lima"]
    {
        assert_eq!(pick(request), Some(Pick::Nothing), "{request}");
    }
}

#[test]
fn the_topic_is_without_the_request() {
    let topic = |request| Reader::default().user(request).forget.unwrap().topic().to_owned();
    assert_eq!(topic("Could you please forget that I work at Zorvax?"), "work Zorvax");
    assert_eq!(topic("please forget what I just told you"), "");
}
