//! Near-duplicates are found, and statements that differ in meaning never are.

use carryover_text::duplicates::clusters;

const SAME: &[(&str, &str)] = &[
    ("I like green tea", "i like  green tea."),
    ("I like green tea", "I really like green tea!!"),
    ("I'm a vegetarian", "I am vegetarian."),
    ("I’m allergic to nuts", "im allergic to nuts"),
    ("I don't drive", "I do not drive"),
    ("I can't swim", "I cannot swim"),
    ("I won't fly", "I will not fly"),
    ("She's a nurse", "She is a nurse"),
    ("I live in São Paulo", "I live in Sao Paulo"),
    ("I like the cafe\u{301}", "I like the café"),
    ("Actually, I work at Acme", "I work at Acme"),
    ("I play the piano", "I also play piano"),
    ("I eat gluten-free bread", "I eat gluten free bread"),
    ("I speak Thai, Lao, and Khmer", "I speak Thai, Lao & Khmer"),
    ("My dog is called \"Rex\"", "My dog is called Rex"),
    ("I have 2 cats.", "\u{feff}I have 2 cats\r\n"),
    ("Я живу в Москве", "я живу в москве."),
    ("¡Vivo en México!", "VIVO EN MÉXICO"),
    ("我喜欢绿茶。", "我喜欢绿茶！"),
    ("मुझे चाय पसंद है।", "मुझे चाय पसंद है"),
];

const DIFFERENT: &[(&str, &str)] = &[
    // Numbers
    ("I have 2 cats", "I have 3 cats"),
    ("My link is 10 Mb", "My link is 10 MB"),
    ("I like The Who", "I like who"),
    ("I have two cats", "I have three cats"),
    ("I have a cat", "I have cats"),
    ("The dose is 2.5 mg", "The dose is 25 mg"),
    ("The dose is .5 mg", "The dose is 5 mg"),
    ("It costs 1,500", "It costs 1.500"),
    ("It is -5 outside", "It is 5 outside"),
    ("I paid $40", "I paid €40"),
    ("The cached is 6' long", "The cached is 6\" long"),
    ("There is a little time", "There is little time"),
    ("我有两只猫", "我有三只猫"),
    // Names
    ("My sister is Anna", "My sister is Anne"),
    ("I write C++", "I write C#"),
    ("I take vitamin A daily", "I take vitamin daily"),
    ("My blood type is A negative", "My blood type is negative"),
    ("My blood type is B+", "My blood type is B-"),
    ("My cousin is Hùng", "My cousin is Hưng"),
    // Negation
    ("I eat meat", "I don't eat meat"),
    ("I can swim", "I can't swim"),
    ("I am happy", "I am unhappy"),
    ("It is not very spicy", "It is not spicy"),
    ("No, coffee is fine", "No coffee is fine"),
    ("Keep x != y", "Keep x = y"),
    ("Sushi 👍", "Sushi 👎"),
    ("Je mange du porc", "Je ne mange pas de porc"),
    ("我吃肉", "我不吃肉"),
    // Time and mood
    ("I live in Rome", "I used to live in Rome"),
    ("I work at Acme", "I worked at Acme"),
    ("I am a nurse", "I was a nurse"),
    ("We're late", "Were late"),
    ("Anna is pregnant", "Anna is pregnant?"),
    ("Compro la casa", "Compró la casa"),
    // Roles
    ("Anna owes Bob", "Bob owes Anna"),
    ("I prefer tea to coffee", "I prefer coffee to tea"),
    ("I fly to Oslo", "I fly from Oslo"),
    ("He likes jazz", "She likes jazz"),
    // Marks that make another word
    ("バスが好き", "パスが好き"),
    ("Tôi bán xe", "Tôi bận xe"),
    ("ฉันชอบข้าว", "ฉันชอบข่าว"),
    // Nothing to compare
    ("", " "),
    ("...", "!"),
];

#[test]
fn rewordings_join() {
    for (a, b) in SAME {
        assert_eq!(clusters(&[a, b]), [[0, 1]], "{a} / {b}");
    }
}

#[test]
fn different_meanings_stay_apart_however_much_text_they_share() {
    let shared = "As I told everyone at the long meeting in the old town hall last week: ".repeat(20);
    for (a, b) in DIFFERENT {
        assert!(clusters(&[a, b]).is_empty(), "{a} / {b}");
        if a.contains(char::is_alphabetic) && a.is_ascii() && b.is_ascii() {
            assert!(clusters(&[&format!("{shared}{a}"), &format!("{shared}{b}")]).is_empty(), "{a} / {b}");
        }
    }
}

#[test]
fn groups_are_exactly_the_rewordings_of_one_meaning() {
    const NAMES: [&str; 4] = ["Anna", "Anne", "Bob", "王小明"];
    const VERBS: [&[&str]; 4] = [
        &["owes", "really owes", "also owes"],
        &["owed"],
        &["doesn't owe", "does not owe"],
        &["used to owe"],
    ];
    for seed in 0..20 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut meanings = Vec::new();
        let mut texts = Vec::new();
        for _ in 0..400 {
            let meaning @ [from, verb, to, amount] = [(); 4].map(|()| rng.usize(..4));
            let text = format!(
                "{}{} {} {} {} euros{}",
                rng.choice(["", "Actually, ", "  "]).unwrap(),
                NAMES[from],
                rng.choice(VERBS[verb]).unwrap(),
                NAMES[to],
                ["15", "1.5", "five", "fifty"][amount],
                rng.choice(["", ".", "!\n"]).unwrap(),
            );
            texts.push(if rng.bool() { text.to_uppercase() } else { text });
            meanings.push(meaning);
        }
        let expected: Vec<Vec<usize>> = (0..meanings.len())
            .map(|first| (first, (0..meanings.len()).filter(|i| meanings[*i] == meanings[first]).collect()))
            .filter(|(first, group): &(usize, Vec<usize>)| group.len() > 1 && group[0] == *first)
            .map(|(_, group)| group)
            .collect();
        assert_eq!(clusters(&texts.iter().map(String::as_str).collect::<Vec<_>>()), expected, "seed {seed}");
    }
}

#[test]
fn a_hundred_thousand_similar_texts_pair_up() {
    let texts: Vec<String> = (0..100_000).map(|i| format!("My locker is number {}", i % 50_000)).collect();
    let groups = clusters(&texts.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(groups, (0..50_000).map(|i| vec![i, i + 50_000]).collect::<Vec<_>>());
}
