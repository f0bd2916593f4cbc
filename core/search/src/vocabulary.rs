//! The word lists. English is covered best; other languages have their most frequent words, less any that are
//! ordinary English words too ("die", "son", "car").

use super::flags::*;

/// Words matched exactly as written, after folding.
pub(super) const FUNCTION_WORDS: [(Flags, &str); 15] = [
    (
        STOP,
        "a about above after again all along already also although always am among an and another any anything around \
         as be because been before being below between both but by can cannot could do does doing done down during \
         each either else even ever every few from further had has have having here how however if into just least \
         less let lets many may maybe me might more most much must myself neither no nor not of off often on once only \
         onto or other others out over own per quite rather really shall since so some someone something still such \
         than the then though through too under until up upon us very via was were what whats whether while why will \
         with within without would yes yet you your yours yourself herself himself itself themselves dont doesnt cant \
         at did for from in is are should to en nach em chez bei als est ist e в في 在 是 \
         el la los las un una uno unos del al y o que como cual cuando donde quien por para con se su sus lo le les \
         te tu muy pero este esta esto eso ese hay soy estoy tengo si de \
         du des une et ou qui quoi quel quelle dans sur avec pas ne ce cette il elle vous suis ai au aux mais moi \
         der das den dem ein eine einen einem einer und oder aber nicht wie wo wer wann welche welcher von zu auf aus \
         fur ich sie er es mir mich bin habe sind auch \
         os um uma da na nao com qual onde quando voce sou di che non sono gli della dove cosa ho het een niet zijn \
         и на с со по к у о от из за для не что как где когда кто какой какая это он она ты вы а но же ли бы \
         من على عن ما ماذا هل أين هو هي هذا का की के को से और क्या कहाँ है हैं हूँ \
         的 了 吗 呢 吧 啊 你 他 她 它 们 和 有 这 那 个 也 都 就 很 不 请 什么 什麼 哪里 哪 怎么 谁 一 何 \
         です ます ください どこ 뭐 어디 무엇 อะไร ของ ที่ไหน ครับ และ เป็น ได้ไหม",
    ),
    (
        STOP | COURTESY,
        "hi hello hey hiya bye goodbye thanks thank thx ty cheers please ok okay k alright yeah yep nope lol haha hmm \
         oh ah wow sorry hola gracias adios bonjour salut merci hallo danke ciao grazie ola obrigado obrigada \
         привет спасибо здравствуйте مرحبا شكرا नमस्ते धन्यवाद 你好 您好 谢谢 謝謝 好的 こんにちは ありがとう \
         안녕하세요 안녕 감사합니다 สวัสดี ขอบคุณ",
    ),
    (
        VAGUE | COURTESY,
        "good great nice cool fine perfect awesome sure sounds got morning afternoon evening night lot welcome",
    ),
    (
        STOP | SELF,
        "i im ive we yo je j ich wir eu io ik soy estoy tengo я мы أنا मैं 我 私 僕 나는 저는 내가 제가 ฉัน",
    ),
    (
        STOP | OWN,
        "my our mine mi mis mon ma mes mein meine meinen meinem meiner meu minha mio mijn мой моя мое мои мою моего \
         моей меня мне मेरा मेरी मेरे 내 제 나의",
    ),
    (
        STOP | REFERS_BACK,
        "it its that this these those they them their he him his she her hers there one ones 他 她 它 那",
    ),
    (STOP | CONTINUES, "and but also y et und а"),
    (STOP | LISTENER, "you your yours"),
    (STOP | ME, "me"),
    (
        STOP | ENGLISH,
        "the and of to for with from about is are does did can could should would what whats how why when where which \
         who you your my it this that some any",
    ),
    (STOP | WHAT, "what whats how why"),
    (STOP | NEGATION, "not never dont doesnt cant cannot"),
    (STOP | WHEN, "when cuando quand wann quando когда"),
    (STOP | WHICH, "where which who whom whose"),
    (
        STOP | CONTRAST,
        "now anymore longer instead actually nowadays ahora maintenant jetzt agora adesso теперь сейчас 现在",
    ),
];

/// Words matched in any of their forms.
pub(super) const CONTENT_WORDS: [(Flags, &str); 4] = [
    (
        VAGUE | ENGLISH,
        "get give go make take put say tell ask know think want need try use find look see show come keep let help \
         explain describe write list create thing stuff way kind type sort bit good great well new like mean call \
         likely possible able happen feel start time people continue mind wrong right shorter rewrite redo retry \
         answer reply question example detail remember recall remind mention earlier previously recommend suggest \
         advice advise idea tip option best suitable love enjoy prefer favorite",
    ),
    (VAGUE, "recomienda recommande empfehlen посоветуй 推荐"),
    (VAGUE | TIME, "ago last next recently lately day week weekend month year"),
    (
        VAGUE | TIME | IMMINENT,
        "yesterday today tonight tomorrow ayer hoy mañana aujourd demain gestern heute morgen ontem hoje amanhã \
         ieri oggi domani вчера сегодня завтра 昨天 今天 明天 昨日 今日 明日 어제 오늘 내일",
    ),
];

/// Each list counts from 1.
pub(super) const SERIES: [(Flags, &str); 4] = [
    (MONTH | TIME, "january february march april may june july august september october november december"),
    (MONTH, "jan feb mar apr may jun jul aug sep oct nov dec"),
    (WEEKDAY | TIME, "monday tuesday wednesday thursday friday saturday sunday"),
    (NUMBER, "one two three four five six seven eight nine ten"),
];

/// A word, then the forms and spellings that stemming does not bring to it.
pub(super) const IRREGULAR: &str = "become became,begin began begun,break broke broken,bring brought,build built,\
    buy bought,catch caught,choose chose chosen,come came,draw drew drawn,drink drank,drive drove driven,eat ate eaten,\
    fall fell,feed fed,feel felt,fight fought,find found,fly flew flown,forget forgot forgotten,get got gotten,\
    give gave given,go went gone goes going,grow grew grown,hear heard,hold held,keep kept,know knew known,lead led,\
    learn learnt,leave left,lose lost,make made,meet met,pay paid,ride rode,run ran,say said,see saw seen,sell sold,\
    send sent,shoot shot,sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,steal stole stolen,\
    swim swam,take took taken,teach taught,tell told,think thought,throw threw,wake woke,wear wore worn,win won,\
    write wrote written,child children kid kids,man men,woman women,people person,foot feet,tooth teeth,\
    mother mom mum mama,father dad papa,grandmother grandma,grandfather grandpa,photo picture pictures pic pics,\
    movie film films,favorite favourite favourites fave fav,color colour colours,allergy allergic,marry marriage,\
    dog puppy puppies pup pups,cat kitten kittens,bike bicycle,manager boss,database db,name named called,die died death";
