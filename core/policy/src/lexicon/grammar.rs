//! Function words.

use crate::phrases::phrases;

phrases! {
    /// Words that may stand before a clause without changing what it is.
    LEAD_IN =
        "and, but, so, also, then, now, ok, okay, oh, well, hey, hi, hello, please, pls, plz, kindly, just"
        "actually, yes, yeah, thanks, sorry, great, anyway, btw, by the way, fyi, ps, quick question"
        "because, just so you know, for the record, since, given, given that, though, although, however"
        "plus, important, reminder, correction, here's the thing, about me, y, pero, hola, por favor, porque"
        "así que, et, mais, bonjour, salut, s'il te plaît, s'il vous plaît, donc, alors, und, aber, hallo"
        "bitte, weil, e, mas, olá, oi, então, ciao, per favore, quindi, и, а, но, привет, пожалуйста, 你好"
        "请问, 请, 但是, 所以, こんにちは, 안녕하세요, مرحبا, من فضلك, नमस्ते, कृपया";

    /// Words at which a new clause may begin.
    CONJUNCTION =
        "and, but, so, because, since, given, though, although, y, pero, porque, et, mais, donc, und, aber"
        "weil, e, mas, и, но, लेकिन";

    /// Conjunctions whose clause qualifies the one before.
    QUALIFIER =
        "so I, so no, and I can't, and I cannot, and I must, and I avoid, and I carry, which, but, because"
        "since, though, although, however, except, pero, porque, mais, aber, weil, mas, но, 但";

    /// The speaker as a subject, in English.
    SUBJECT = "I, im, ive, we";

    /// The speaker as an owner.
    MY =
        "my, our, mi, mis, nuestr*, mon, ma, mes, notre, mein*, unser*, meu, minha, mio, mia, мой, моя, моей"
        "моего, мои, 我的, 私の, मेरा, मेरी, मेरे";

    /// The speaker as a subject or an object, in the other languages.
    SPEAKER =
        "yo, soy, estoy, tengo, vivo, trabajo, je, j', nous, ich, wir, eu, sou, tenho, moro, io, sono, ho, я"
        "у меня, мы, 我, 私, 僕, 저는, 나는, 제가, أنا, عندي, मैं, मुझे";

    /// English verbs that open a question by standing before their subject.
    AUXILIARY =
        "am, is, are, was, were, do, does, did, have, has, can, could, will, would, should, shall, may"
        "might, isn't, aren't, don't, doesn't, didn't, can't, won't, wouldn't, shouldn't";

    /// What follows the verb in a question or a command, and rarely follows a noun.
    NOUN_START =
        "a, an, the, this, that, these, those, it, them, me, us, my, our, your, some, all, any, every, each"
        "files, another, one, two, three, five, ten, up, out, how, what, if, whether, about, something";

    /// Subjects other than the speaker.
    PRONOUN = "you, u, he, she, it, they, there, this, that, anyone";

    /// Words that point back at something said before.
    BACK_REFERENCE =
        "it, its, they, them, that, this, those, these, both, which, anymore, any more, allergic";

    /// Words that open an addition to the sentence before.
    AFTERTHOUGHT = "also, and, plus, not, or";

    /// Words that open an introductory phrase, which states nothing.
    PREPOSITION =
        "in, on, at, for, with, from, of, to, by, as, about, using, based, according, if, when, out of"
        "between, into, en, dans, pour, para, si, wenn, se, если, 如果, 在";

    /// Words before a full stop that do not end a sentence.
    ABBREVIATION = "Mr, Mrs, Ms, Dr, Prof, St, Sr, Sra, Jr, vs, vit";
}
