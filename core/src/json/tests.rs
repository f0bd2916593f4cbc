use fastrand::Rng;

use super::*;
use crate::api::{RecallRequest, Request};

fn arbitrary(rng: &mut Rng, depth: u32) -> serde_json::Value {
    let text = |rng: &mut Rng| -> String {
        let tricky = ['"', '\\', '\n', '\0', '\u{1f}', '{', '[', ',', 'a', 'é', '王', '😀'];
        (0..rng.usize(..6)).map(|_| tricky[rng.usize(..tricky.len())]).collect()
    };
    match rng.u32(..if depth == 0 { 5 } else { 7 }) {
        0 => serde_json::Value::Null,
        1 => rng.bool().into(),
        2 => (rng.i64(..) >> rng.u32(..64)).into(),
        3 => (f64::from(rng.i32(..)) / 1024.0).into(),
        4 => text(rng).into(),
        5 => (0..rng.usize(..4)).map(|_| arbitrary(rng, depth - 1)).collect(),
        _ => (0..rng.usize(..4)).map(|_| (text(rng), arbitrary(rng, depth - 1))).collect(),
    }
}

#[test]
fn agrees_with_serde_json_on_valid_and_damaged_text() {
    let mut rng = Rng::with_seed(7);
    let (mut accepted, mut refused) = (0, 0);
    for round in 0..20_000 {
        let mut text: Vec<char> = format!("{:#}", arbitrary(&mut rng, 3)).chars().collect();
        if round % 2 == 1 {
            let at = rng.usize(..text.len());
            let replacement =
                rng.choice("\"\\,:[]{}0.-nu ".chars().collect::<Vec<_>>()).filter(|_| rng.bool());
            text.splice(at..=at, replacement);
        }
        let text: String = text.into_iter().collect();
        let expected = serde_json::from_str::<serde_json::Value>(&text).ok();
        let reread = |json: String| serde_json::from_str(&json).unwrap();
        assert_eq!(parse::<Value>(&text).ok().map(|value| reread(to_string(&value))), expected, "{text}");
        assert_eq!(parse::<RawJson>(&text).ok().map(|raw| reread(to_string(&raw))), expected, "{text}");
        *if expected.is_some() { &mut accepted } else { &mut refused } += 1;
    }
    assert!(accepted > 10_000 && refused > 3000);
}

#[test]
fn keeps_numbers_and_key_order_as_written() {
    let text = r#"{"z":1.0,"a":[-0,1e400,12345678901234567890123,0.10]}"#;
    assert_eq!(to_string(&parse::<Value>(text).unwrap()), text);
}

#[test]
fn reads_surrogates() {
    assert_eq!(
        parse::<String>(r#""\ud83d\ude00 \ud83d \ude00 \ud83d\u0041""#).unwrap(),
        "😀 \u{fffd} \u{fffd} \u{fffd}A"
    );
}

#[test]
fn floats_are_close() {
    for (text, expected) in
        [("0.5", 0.5), ("-1.25e2", -125.0), ("3E-3", 0.003), ("0.012345678918063641", 0.012_345_679)]
    {
        assert_eq!(parse::<f32>(text).unwrap(), expected);
    }
    assert_eq!(to_string(&vec![-1.5_f32, 0.000_25]), "[-1.500000,0.000250]");
}

#[test]
fn errors_name_the_field() {
    for (text, message) in [
        (r#"{"scope":{"userId":7},"query":""}"#, "Bad `userId`: expected a string."),
        (r#"{"scope":{},"query":""}"#, "`userId` is missing."),
        (r#"{"scope":{"userId":"u","tenantID":"t"}}"#, "`tenantID` is not a known field."),
        (r#"{"limit":-1}"#, "Bad `limit`: expected a whole number from 0 to 4294967295."),
        (r#"{"retrievalProfile":"x"}"#, "Bad `retrievalProfile`: expected one of chat, coding."),
        (r#"{"scope":{"userId":"u"#, "The JSON is cut short."),
        (r#"{"query":"a" "limit":1}"#, "The JSON is malformed at byte 13."),
    ] {
        assert_eq!(parse::<RecallRequest>(text).unwrap_err().message, message);
    }
    assert_eq!(
        parse::<Value>(&"[".repeat(100_000)).unwrap_err().message,
        "The JSON is nested more than 128 deep."
    );
    assert!(parse::<Request>(r#"{"flush":null,"recall":{}}"#).is_err());
}

#[test]
fn the_macro_nests_and_takes_expressions() {
    let name = Some("x");
    let value = json!({ "a": [1, null, { "b": name.map(str::len) }], "k": 1 + 2, "c": [], });
    assert_eq!(value.to_string(), r#"{"a":[1,null,{"b":1}],"k":3,"c":[]}"#);
}
