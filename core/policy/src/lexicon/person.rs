//! Cues for the profile: name, health, diet and standing wishes.

use crate::phrases::phrases;

phrases! {
    /// The part of [`HEALTH`] that comes first.
    ALLERGY = "allerg*, anaphyla*, alérgi*, аллерги*, 过敏, 過敏, アレルギー, 알레르기, 알러지, حساسية, एलर्जी";

    /// Health and safety.
    HEALTH =
        "allerg*, anaphyla*, epipen, intoleran*, celiac, coeliac, diabet*, prediabet*, asthma*, epilep*"
        "seizure*, parkinson*, alzheimer*, heart attack, pregnant, pregnancy, breastfeeding, hypertension"
        "blood pressure, cholesterol, heart condition, hay fever, surgery, heart failure, pacemaker, disease"
        "disorder, syndrome, chronic, cancer, chemo*, dialysis, arthritis, migraines, crohn*, IBS, reflux"
        "gout, lupus, sclerosis, anemi*, anaemi*, hypothyroid*, eczema, apnea, COPD, HIV, PCOS, ADHD, autis*"
        "dyslexi*, bipolar, PTSD, OCD, depression, anxiety, immunocompromised, disabled, disability"
        "wheelchair, blind, colorblind, colourblind, deaf, hard of hearing, visually impaired, sober"
        "alcoholic, medication*, insulin, warfarin, metformin, blood thinner*, antidepressant*"
        "gluten sensitiv*, sensitive to gluten, diagnosed, deficiency, transplant, insomnia, alérgi*, celía*"
        "embarazada, asma, asmátic*, hipertens*, cœliaque, enceinte, asthme, zöliakie, schwanger"
        "bluthochdruck, grávida, intolleran*, incinta, аллерги*, диабет*, астм*, беременна, непереносимость"
        "过敏, 過敏, 糖尿病, 哮喘, 怀孕, 高血压, 不耐, アレルギー, 喘息, 妊娠, 高血圧, 알레르기, 알러지"
        "당뇨, 천식, 임신, 고혈압, حساسية, السكري, سكري, الربو, حامل, एलर्जी, मधुमेह, डायबिटीज, अस्थमा"
        "गर्भवती";

    /// Conditions that German and Dutch join to the end of a longer word, as in "Erdnussallergie".
    HEALTH_SUFFIX = "allergie, intoleran*, unverträglichkeit";

    /// Diets.
    DIET =
        "vegan, vegans, vegetarian*, pescatarian*, pescetarian*, plant-based, kosher, halal, keto*, paleo"
        "gluten-free, dairy-free, low-carb, low-sodium, FODMAP, diet, dietary, vegano, vegana, végétarien*"
        "végétalien*, vegetarier*, vegetarisch, veganer, veganerin, веган, веганка, вегетариан*, 素食, 吃素"
        "ベジタリアン, ヴィーガン, ビーガン, 채식, 비건, نباتي, نباتية, शाकाहारी";

    /// Says what the speaker is or has, when a condition or a diet follows.
    I_AM =
        "I'm, im, I am, I was, I have, I've, ive, I had, I also have, I now have, I still have, I don't have"
        "I do not have, I no longer, I used to be, I used to have, I became, I went, I got, I developed"
        "I outgrew, I suffer from, I live with, I follow, I keep, I eat, I stopped, I quit, I gave up"
        "I switched to, I take, I carry, I use a, I'm on, I am on, I've been on, as a, I'm in a"
        "I'm suffering from, I'm living with, I'm following, I'm taking, I'm going, I'm eating, I'm being"
        "I'm recovering from, I am taking, I am following, I have a history of, I have been on, and am"
        "but am, we're, we are, we keep, I are, I stopped being, soy, estoy, tengo, sufro de, je suis"
        "je ne suis, j'ai, je n'ai, je souffre, ich bin, bin ich, ich habe, ich leide an, ich esse"
        "ich ernähre mich, ich lebe, sou, estou, tenho, sono, ho, soffro di, я, у меня, 我, 私は, 僕は, 저는"
        "나는, أنا, عندي, لدي, أعاني, मैं, मुझे, ik ben, ik heb, jag är, jestem, mam";

    /// Those of `I_AM` that also take a thing or a person: "I have a vegan friend".
    I_HAVE =
        "I have a, I have an, I have two, I've got, I had, I got, I use, I take, I carry, I keep a, I eat a"
        "tengo, j'ai";

    /// Words that may stand between "I" and its verb.
    ADVERB =
        "also, now, still, actually, really, just, recently, strictly, only, always, usually, mostly, do";

    /// Between "I am" and a condition, these show that the condition is a topic or somebody else's.
    DETOUR =
        "for, about, on, of, in, at, to, into, that, who, if, is, are, has, 's, he, she, they, his, her"
        "their, you, your, the, my, some, dog with, cat with, puppy with, pet with, made, tried, question*"
        "sure, glad, sorry, think, sobre, para, buscando, sur, pour, über, für, про, для, ищу, 想, 要, 找"
        "的, 他, 她";

    /// Other people and animals.
    OTHERS =
        "wife, husband, partner, girlfriend, boyfriend, son, daughter, kid, kids, child, children, baby"
        "mother, mom, mum, father, dad, parent*, sister*, brother*, grandm*, grandp*, grandf*, aunt, uncle"
        "cousin, niece, nephew, friend*, boss, colleague*, coworker*, roommate, guest*, patient*, client*"
        "student*, people, someone, hij*, herman*, espos*, amig*, madre, fils, fille, sœur, frère, ami, amie"
        "sohn, tochter, kind, schwester, freund*, filh*, irmã*, figli*, sorella, сын*, доч*, сестр*, друг*"
        "妈, 爸, 儿, 孩, 妹, 姐, 哥, 弟, 朋友, 老婆, 老公, 他, 她, さん, 娘, 息子, 子供, 妻, 夫, 母, 父, 友"
        "彼, 犬, 猫は, 딸, 아들, 아이, 친구, 동생, 엄마, 남편, 아내, ابن*, أخت*, बेट*, बहन";

    /// After a condition or a diet, these are what it describes: "a vegan recipe".
    DESCRIBED =
        "recipe*, restaurant*, meal*, dinner, lunch, food, cake, option*, dish*, pizza, burger, ice, coke"
        "cat, dog, research*, nurse, doctor, specialist, clinic, app, date, spot, drink*, 餐, 菜, 料理, 식당"
        "食谱, レシピ, 음식, 레시피, रेसिपी, खाना, भोजन";

    /// Phrases that are about the speaker's name or diet whatever follows.
    SELF_DESCRIPTION =
        "my name is, my name's, my first name, my last name, my full name, my nickname, I go by, I'm called"
        "I am called, I changed my name, my pronouns, my diet is, I don't eat, I dont eat, I do not eat"
        "the name's, everyone calls me, people call me, friends call me, prefer to be called, I never eat"
        "I no longer eat, I stopped eating, I eat meat, I eat fish now, I started eating meat"
        "I've started eating meat, I don't drink, I do not drink, I never drink, I quit drinking"
        "I stopped drinking, I avoid eating, I only eat, I avoid gluten, I avoid dairy, I don't consume"
        "me llamo, mi nombre es, llámame, no como, je m'appelle, mon nom est, mon prénom, appelle-moi"
        "je ne mange pas, je ne mange plus, ich heiße, ich heisse, mein name ist, nenn mich, ich esse kein*"
        "meu nome é, me chamo, não como, mi chiamo, il mio nome, chiamami, non mangio, меня зовут, моё имя"
        "зови меня, я не ем, 我叫, 我的名字, 叫我, 我不吃, 私の名前, 僕の名前, と申します, と呼んで"
        "제 이름은, 내 이름은, اسمي, لا آكل, 我姓, 我是王, 我是李, 我是张, 我是刘, 我是陈, मेरा नाम, ik heet"
        "mijn naam is, jag heter, mam na imię, benim adım, nama saya, tên tôi là";

    /// After a self-description, these make it an idiom: "I don't eat out", "我叫了外卖".
    IDIOM = "out, much, enough, at, before, after, on, 了, 他, 她, 你";

    /// Food that the speaker must not have. That is a matter of safety, even with no condition named.
    CANNOT_EAT =
        "I can't eat, I cant eat, I cannot eat, I can't drink, I can't tolerate, I can't digest"
        "I can't have gluten, I can't have dairy, I can't have nuts, give me anaphyla*, gives me anaphyla*"
        "give me hives, gives me hives, no puedo comer, je ne peux pas manger, ich vertrage kein*"
        "não posso comer, non posso mangiare, мне нельзя, 我不能吃, 食べられません, 못 먹";

    /// Openings that leave out the "I", as on a form.
    FORM_FIELD =
        "allergic to, allergies, severely allergic, vegan here, vegetarian here, diabetic here"
        "being allergic, being diabetic, being vegan, being vegetarian";

    /// Follows a condition or a diet in the languages that leave out the "I".
    I_AM_END =
        "です, があり, がある, 持ち, なので, なんです, 中です, ではあり, 가 있, 이 있, 입니다, 이에요, 예요"
        "주의자, 중이, 인데";

    /// Before a claim, these take away its truth.
    UNREAL =
        "if, whether, unless, wish, said, says, say, thinks, told, dreamt, not that, like I, when I'm, maybe"
        "si, wenn, falls, se eu, если, 如果, 要是, 说, もし, 만약, لو, إذا, अगर";

    /// Those whose word on the speaker's health counts as the speaker's own.
    DOCTOR_SAYS =
        "my doctor says, my doctor said, my doctor told me, the doctor says, the doctor said"
        "the doctor told me";

    /// Comes before a name, and before other things: "call me a cab", "I'm tired".
    INTRODUCTION = "I'm, I am, im, soy, je suis, ich bin, sou, sono";

    /// Asks for a form of address, or for a phone call.
    CALL_ME = "call me, address me as, refer to me as, calling me";

    /// Words that stand where a name could.
    NOT_A_NAME =
        "at, on, in, back, when, later, tomorrow, tonight, after, before, crazy, not, so, here, tired, going"
        "old, new, hungry, happy, sad, sick, busy, stuck, lost, ready, home, same, American, British"
        "English, Irish, Canadian, Australian, French, German, Italian, Spanish, Mexican, Brazilian, Indian"
        "Chinese, Japanese, Dutch, Muslim";

    /// Makes a wish a standing one.
    STANDING =
        "always, never, from now on, going forward, in future, in the future, by default, every time"
        "whenever, no more, don't ever, when you, siempre, nunca, a partir de ahora, toujours, jamais"
        "désormais, immer, nie, ab jetzt, ab sofort, sempre, всегда, никогда, 以后, 总是, 一直, 始终, 从现在"
        "いつも, 常に, 今後, これから, 항상, 앞으로, دائما, من الآن, हमेशा, अब से";

    /// Forbids something, for once or for good.
    PROHIBITION = "don't, do not, dont, stop, no";

    /// What an assistant does when it replies.
    REPLY_VERB =
        "answer, reply, respond, write, speak, talk, explain, use, using, show, include, add, cite, format"
        "give, provide, ask, suggest, recommend, mention, apologi*, be brief, be concise, be direct, keep it"
        "call me, assume, be more, be less, responde, respóndeme, contesta*, háblame, usa, uses, réponds"
        "parle-moi, utilise, antworte, sprich, benutze, responda, fale, rispondi*, отвечай*, пиши*, говори"
        "используй*, 回答, 回复, 答えて, 返事, 話して, 대답, 답변, 답해, 말해, أجب, تحدث, जवाब";

    /// Replies, as the subject of a wish.
    REPLIES =
        "answers, replies, responses, explanations, bullet points, emoji*, markdown, when you, metric units"
        "if you answered, if you replied, you to answer, you to reply, respuestas, réponses, antworten"
        "respostas";

    /// States a wish.
    WISH =
        "I prefer, I like, I want, I'd like, I'd prefer, I would prefer, I hate, I dislike, I don't like"
        "I don't want, keep your, keep all, keep answers, keep replies, keep responses, make your"
        "your answers should, prefiero, je préfère, ich bevorzuge, я предпочитаю";

    /// A wish that stands without a word such as "always".
    LASTING_WISH =
        "only answer in, only reply in, only respond in, only speak, answer only in, reply only in"
        "respond only in, stop apologi*, stop saying, in all future, in all your, for all future";

    /// Puts a wish to the assistant.
    YOU =
        "can you, could you, would you, you can, you should, you must, I want you to, I'd like you to"
        "I need you to, to";
}
