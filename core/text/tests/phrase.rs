use carryover_text::phrase::{Phrase, canonical, sentences_without, without};
use fastrand::Rng;
use unicode_normalization::UnicodeNormalization;

#[test]
fn takes_out_the_same_words_and_closes_the_gap() {
    for (text, phrase, left) in [
        ("I work at Zorvax. I like pizza.", "I work at Zorvax.", "I like pizza."),
        ("I like pizza. i  work at\nZORVAX! I run.", "I work at Zorvax.", "I like pizza. I run."),
        ("i work at Zorvax", "I work at Zorvax.", ""),
        ("Tea.\nI’m Ada.\nCake.", "I'm Ada", "Tea.\nCake."),
        ("I like tea, jam, and cake.", "jam", "I like tea, and cake."),
        ("She said “call me Al” twice.", "Call me Al.", "She said twice."),
        ("It is Zorvax's office.", "zorvax", "It is office."),
        ("я живу в осло. Кот спит.", "Я живу в Осло", "Кот спит."),
        ("Это кот, который спит.", "кот", "Это, который спит."),
        ("¡Vivo en Ma\u{301}laga! Tengo sed.", "vivo en málaga", "Tengo sed."),
        ("İZMİR STRASSE ΟΔΌΣ 7", "izmir straße οδός", "7"),
        ("我住在北京。我喜欢猫。", "我住在北京", "我喜欢猫。"),
        ("我在Zorvax工作", "zorvax", "我在工作"),
        ("私は猫が好き", "猫", "私はが好き"),
        ("ผมแพ้ถั่วลิสงครับ", "แพ้ถั่วลิสง", "ผมครับ"),
        ("a red red car car b", "red car", "a b"),
        ("Hi. I teach at **Quenby**. Bye.", "I teach at Quenby.", "Hi. Bye."),
        ("_I'm_ at Quenby, so be brief.", "I'm at Quenby", "so be brief."),
        ("Tea. **I teach at Quenby.** Cake.", "I teach at Quenby", "Tea. Cake."),
        ("I teach at “Quenby.” I run.", "I teach at Quenby", "I run."),
        ("I teach at 'Quenby' now", "I teach at Quenby", "now"),
        ("I teach at Quenby. I run.", "I teach at `Quenby`.", "I run."),
        ("我住在**北京**。我喜欢猫。", "我住在北京", "我喜欢猫。"),
        ("ΕΧΩ ΑΣΘΜΑ. Ναι.", "Έχω άσθμα", "Ναι."),
        ("Έχω άσθμα. Ναι.", "Έχω ΑΣΘΜΑ", "Ναι."),
        ("JE SUIS DIABETIQUE. Oui.", "Je suis diabétique", "Oui."),
        ("у меня ребенок. Да.", "У меня ребёнок", "Да."),
        ("أَعِيشُ فِي عمان", "أعيش في", "عمان"),
        ("I swim - daily", "I swim", "- daily"),
        ("I got an A*. I run.", "I got an A*", "I run."),
        ("banana na na", "na na", "banana"),
    ] {
        assert_eq!(without(text, phrase).as_deref(), Some(left), "{text}");
    }
}

#[test]
fn harms_no_other_word() {
    for (text, phrase) in [
        ("который", "кот"),
        ("a category of bobcat", "cat"),
        ("I can't swim", "I can"),
        ("I ran 3.5 km", "I ran 3"),
        ("mi papá", "papa"),
        ("mi papa\u{301}", "papa"),
        ("мой", "мои"),
        ("før", "for"),
        ("कमला", "कमल"),
        ("사과나무", "사과"),
        ("東京都に住む", "京都"),
        ("熊猫", "猫"),
        ("I write F# daily", "I write F."),
        ("I like Notepad++.", "I like Notepad"),
        ("I know Vue.js well", "I know Vue."),
        ("I buy sugar-free gum", "I buy sugar."),
        ("Jean‑Luc called", "Luc"),
        ("Write to bob@example.com or bob_smith", "Bob"),
        ("I got an A in maths", "I got an A*"),
        ("ο νομός", "ο νόμος"),
        ("МОИ", "мой"),
        ("nowhere", "now here"),
        ("Anything.", " . "),
    ] {
        assert_eq!(without(text, phrase), None, "{text}");
    }
}

#[test]
fn takes_out_whole_sentences() {
    for (text, phrase, left) in [
        ("Hi. I work at Zorvax and I like it. Bye!", "I work at Zorvax.", "Hi. Bye!"),
        ("I see Dr. Okafor at 3.30 on Mondays. I swim.", "okafor", "I swim."),
        ("- tea\n- no jam, ever\n- cake", "jam", "- tea\n- cake"),
        ("Well, one. Two, too. Three.", "one. two", "Three."),
        ("你好。其实我住在北京，很好。再见。", "我住在北京", "你好。再见。"),
    ] {
        assert_eq!(sentences_without(text, phrase).as_deref(), Some(left), "{text}");
    }
}

#[test]
fn every_normal_form_has_one_spelling() {
    let letters = ('\u{c0}'..'\u{1d00}').chain('\u{1e00}'..'\u{2000}').chain('ぁ'..'ヿ').chain('가'..'낗');
    for c in letters.filter(|c| c.is_alphabetic()) {
        assert_eq!(canonical(&c.nfd().to_string()), canonical(&c.to_string()), "{c}");
    }
}

#[test]
fn a_phrase_goes_however_it_is_typed_and_the_other_words_stay() {
    let secret = ["việt", "café", "ёжик", "it's", "서울", "οδός", "42", "हिन्दी", "x-ray"];
    let others = ["tea", "который", "cafés", "420", "naïve", "서울역"];
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let mut words = |from: &[&'static str], least| -> Vec<&str> {
            (0..rng.usize(least..4)).map(|_| *rng.choice(from).unwrap()).collect()
        };
        let (before, said, after) = (words(&others, 0), words(&secret, 1), words(&others, 0));
        let mut typed = said.join(rng.choice([" ", "  ", "\u{a0}", "\n"]).unwrap()).replace('\'', "’");
        typed = if rng.bool() { typed.to_uppercase() } else { typed };
        typed = if rng.bool() { typed.nfd().collect() } else { typed };
        let phrase = said.join(" ") + ".";
        assert_eq!(canonical(&typed), canonical(&phrase));

        let mark = rng.choice(["", "", "**", "_", "`", "\""]).unwrap();
        let typed = format!("{mark}{typed}{mark}");
        let (phrase, text) =
            (Phrase::new(&phrase), format!("{} {typed} {}", before.join(" "), after.join(" ")));
        assert_eq!(phrase.without(&text), Some([before, after].concat().join(" ")), "{text}");
        assert_eq!(phrase.sentences_without(&text).as_deref(), Some(""), "{text}");
    }
}

#[test]
fn nothing_of_a_phrase_is_left_in_any_text() {
    let characters: Vec<char> = "aab  *_-+.,'\"(\n)ß\u{301}猫。…1\u{1100}\u{1161}".chars().collect();
    let mut rng = Rng::with_seed(2);
    let mut text =
        |most| (0..rng.usize(..most)).map(|_| rng.choice(&characters).unwrap()).collect::<String>();
    for _ in 0..10_000 {
        let (phrase, text) = (Phrase::new(&text(4)), text(30));
        for left in [phrase.without(&text), phrase.sentences_without(&text)] {
            assert_eq!(left.is_some(), phrase.is_in(&text));
            assert!(!left.is_some_and(|left| phrase.is_in(&left)), "{phrase:?} in {text:?}");
        }
    }
}
