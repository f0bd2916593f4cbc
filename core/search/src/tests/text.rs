//! Words are found however they are written.

use carryover_text::fold;

use super::*;

fn assert_finds(cases: &[(&str, &str)]) {
    let mut scope = Scope::of(&cases.iter().map(|&(memory, _)| memory).collect::<Vec<_>>());
    for &(memory, message) in cases {
        assert_eq!(scope.shown(message).first(), Some(&memory), "{message}");
        assert_eq!(Scope::of(&[memory]).shown(message), [memory], "{message}, alone");
    }
}

#[test]
fn folding_removes_case_accents_and_width() {
    assert_eq!(fold("Crème BRÛLÉE, Straße, Łódź, İstanbul…"), "creme brulee, strasse, lodz, istanbul…");
    assert_eq!(fold("ΟΔΌΣ οδός Ёлка Ｗｉ－Ｆｉ ﬁn Việt"), "οδοσ οδοσ елка wi-fi fin viet");
    assert_eq!(fold("مُحَمَّد שָׁלוֹם"), "محمد שלום");
}

#[test]
fn forms_of_a_word_meet() {
    let groups = [
        "hike hikes hiked hiking",
        "run runs running ran",
        "story stories",
        "try tries tried trying",
        "adopt adopted adoption",
        "relax relaxing relaxation",
        "class classes",
        "box boxes",
        "movie movies film",
        "buy bought buying",
        "child children kids",
        "organize organized organization",
        "собака собаку собаки",
    ];
    let terms = |text| words::words(text).iter().map(|word| word.term).collect::<Vec<_>>();
    for group in groups {
        assert!(terms(group).windows(2).all(|pair| pair[0] == pair[1]), "{group}");
    }
    for different in ["car care", "Tim time", "win wine", "plan plane", "part party", "won won't"] {
        assert_ne!(terms(different)[0], terms(different)[1], "{different}");
    }
}

#[test]
fn case_accents_and_normal_form_do_not_matter() {
    assert_finds(&[
        ("We met at the Café Müller", "CAFE MULLER"),
        ("Zoe\u{308} plays the oboe", "Zoë"),
        ("The shop is on Goethestraße", "goethestrasse"),
        ("A hy\u{ad}phen\u{ad}ated word", "hyphenated"),
        ("ｶﾞｲﾄﾞﾌﾞｯｸを買った", "ガイドブック"),
        ("\u{1109}\u{1165}\u{110b}\u{116e}\u{11af}에 갔다", "서울"),
    ]);
}

#[test]
fn questions_find_facts_in_other_languages() {
    assert_finds(&[
        ("Mi perro se llama Rayo", "¿Cómo se llama mi perro?"),
        ("J'étudie à Lyon", "Où est-ce que j'étudie ?"),
        ("Ich arbeite bei Siemens", "Wo arbeite ich?"),
        ("Мою собаку зовут Шарик", "Как зовут мою собаку?"),
        ("أعمل في القاهرة", "أين أعمل؟"),
        ("मेरे कुत्ते का नाम मोती है", "मेरे कुत्ते का नाम क्या है?"),
        ("我的狗叫旺财", "我的狗叫什么名字？"),
        ("我对花生过敏", "我对什么过敏"),
        ("私は東京に住んでいます", "私はどこに住んでいますか？"),
        ("猫の名前はタマです", "猫の名前は何ですか"),
        ("제 강아지 이름은 초코입니다", "제 강아지의 이름이 뭐예요?"),
        ("แมวของฉันชื่อส้มโอ", "แมวของฉันชื่ออะไร"),
        ("我用Rust写后端", "rust"),
    ]);
}

#[test]
fn unrelated_requests_in_other_languages_find_nothing() {
    let mut scope = Scope::of(&[
        "我在上海的一家银行工作",
        "私は東京に住んでいます",
        "แมวของฉันชื่อส้มโอ",
        "Vivo en la costa con mi perro",
    ]);
    for message in [
        "法国的首都是哪里？",
        "光合成について教えてください",
        "เมืองหลวงของฝรั่งเศสคืออะไร",
        "¿Qué es la inflación?",
    ] {
        assert_eq!(scope.shown(message), [""; 0], "{message}");
    }
}

#[test]
fn identifiers_are_found_whole_and_in_parts() {
    assert_finds(&[
        ("getUserName is deprecated", "GETUSERNAME"),
        ("parseInvoiceTotal rounds down", "invoice total"),
        ("Retries are set in config/network.toml", "network.toml"),
        ("MAX_POOL_SIZE must stay below 20", "max_pool_size"),
        ("TS2345 means our stubs are stale", "why do I see ts2345"),
    ]);
}

#[test]
fn the_coding_profile_prefers_identifiers() {
    let (prose, code) = ("The nightly deploy broke staging", "E0502 comes from borrowing twice");
    let mut scope = Scope::of(&[prose, code, "Ticket 0502 is closed"]);
    let message = "deploy broke staging: E0502";
    assert_eq!(scope.shown(message)[0], prose);
    assert_eq!(scope.shown_for(&Query::new(message, &[], NOW, RetrievalProfile::Coding))[0], code);
}
