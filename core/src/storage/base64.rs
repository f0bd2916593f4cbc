//! Standard base64 without padding, for stored vectors. The `base64` crate is ten times the size in wasm.

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

pub fn encode(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len().div_ceil(3) * 4);
    let (mut bits, mut count) = (0_u32, 0);
    let mut push = |value: u32| text.extend(DIGITS.get(value as usize & 63).map(|&digit| char::from(digit)));
    for &byte in bytes {
        (bits, count) = (bits << 8 | u32::from(byte), count + 8);
        while count >= 6 {
            count -= 6;
            push(bits >> count);
        }
    }
    if count > 0 {
        push(bits << (6 - count));
    }
    text
}

pub fn decode(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(text.len() * 3 / 4);
    let (mut bits, mut count) = (0_u32, 0);
    for digit in text.bytes() {
        let value = match digit {
            b'A'..=b'Z' => digit - b'A',
            b'a'..=b'z' => digit - b'a' + 26,
            b'0'..=b'9' => digit - b'0' + 52,
            b'+' => 62,
            b'/' => 63,
            _ => return None,
        };
        (bits, count) = (bits << 6 | u32::from(value), count + 6);
        if count >= 8 {
            count -= 8;
            bytes.push((bits >> count) as u8);
        }
    }
    Some(bytes)
}

#[test]
fn agrees_with_the_base64_crate() {
    use ::base64::prelude::*;

    let mut rng = fastrand::Rng::with_seed(1);
    for length in 0..200 {
        let bytes: Vec<u8> = (0..length).map(|_| rng.u8(..)).collect();
        assert_eq!(encode(&bytes), BASE64_STANDARD_NO_PAD.encode(&bytes));
        assert_eq!(decode(&encode(&bytes)), Some(bytes));
    }
    assert_eq!(decode("AB*D"), None);
}
