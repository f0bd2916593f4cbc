//! Cues for what is not a statement: small talk, questions, commands, hand-overs and secrets.

use crate::phrases::phrases;

phrases! {
    /// Greetings and thanks, which a name may follow.
    GREETING =
        "hi, hello, hey, yo, dear, good morning, good afternoon, good evening, good night, morning, thanks"
        "thank you, thx, ty, cheers, bye, goodbye, see you, take care, wow, congrats, hola, buenos días"
        "buenas*, gracias, adiós, bonjour, bonsoir, salut, merci, au revoir, hallo, guten*, danke*"
        "vielen dank, tschüss, olá, oi, bom dia, boa tarde, boa noite, obrigad*, tchau, ciao, buongiorno"
        "grazie, привет, здравствуй*, добрый день, спасибо, пока, 你好, 您好, 早上好, 谢谢, 謝謝, 再见"
        "こんにちは, おはよう, ありがとう, 안녕, 감사합니다, 고마워, مرحبا, السلام عليكم, شكرا, नमस्ते"
        "धन्यवाद, शुक्रिया, hej, tack, dziękuję, merhaba, teşekkür*, terima kasih, cảm ơn";

    /// A sentence made only of these and of greetings says nothing.
    PLEASANTRY =
        "me too, I don't get it"
        "ok, okay, k, yes, yeah, yep, yup, no, nope, nah, sure, please, pls, sorry, oops, oh, ah, hm*, um"
        "ugh, lol, haha*, omg, cool, nice, great, good, fine, perfect, awesome, amazing, excellent"
        "wonderful, interesting, helpful, useful, right, alright, correct, wrong, true, exactly, indeed"
        "agreed, done, understood, noted, got it, I see, I agree, I understand, I know, I don't know, idk"
        "I appreciate, appreciate*, love it, I love it, I like it, I like that, I'm good, I'm fine, I'm back"
        "I'll try, will do, never mind, nevermind, no problem, no worries, of course, makes sense, sounds"
        "looks, works, worked, helps, helped, help, doesn't work, didn't work, not working, not, quite"
        "still, try again, again, continue, go on, go ahead, keep going, next, more, stop, wait, test"
        "testing, that's, it's, you're, that, this, it, is, was, are, you, your, the, a, lot, so, very"
        "really, much, many, too, all, for, and, but, now, then, there, well, just, job, idea, one, best"
        "better, everything, anyway, later, soon, tomorrow, today, have a, day, weekend, talk to, how are"
        "how's it going, what's up, to meet, what I needed, sí, vale, muchas, muy, bien, perfecto"
        "de acuerdo, por favor, oui, non, beaucoup, d'accord, parfait, très, to know, let me try"
        "doesn't look, I don't understand, ja, nein, gut, sehr, schön, super, bitte, morgen, tag, abend, sim"
        "não, muito, tudo bem, mille, да, нет, хорошо, большое, понятно, отлично, 好, 的, 是, 嗯, 哈, 你, 了"
        "明白, 继续, 非常, はい, いいえ, どうも, ございます, ございました, わかりました, 了解, です, 네"
        "하세요, 요, نعم, لا, حسنا, جزيلا, हाँ, नहीं, ठीक है, बहुत";

    /// English question words. They open a statement too: "When I was ten".
    WH_WORD = "what, how, why, who, when, where, which";

    /// Openings that ask, with or without a question mark.
    QUESTION =
        "whats, what's, who's, where's, how's, how to, how many, how much, how long, how far, how old"
        "how come, how about, what about, what if, what time, any idea*, any tips, any suggestion*"
        "any advice, any recommend*, I wonder, I was wondering, I'm wondering, I want to know"
        "I'd like to know, I need to know, I have a question, difference between, meaning of, definition of"
        "synonym*, regex for, cuál*, cuánt*, qué es, qué puedo, puedes, puede, pourquoi, quel, quelle, quels"
        "combien, est-ce, qu'est-ce, peux-tu, was ist, was kann, wie viel*, warum, welche*, kannst du, qual"
        "o que, você pode, puoi, что такое, почему, сколько, какой, какая, можешь, 什么, 为什么, 怎么, 如何"
        "你能, ما هي, ما هو, كيف, هل, لماذا";

    /// Question words of the other languages, which count only with a question mark.
    QUESTION_WORD =
        "qué, cómo, dónde, quién, comment, où, qui, was, wie, wo, wer, hast du, onde, cosa, come, что, как"
        "где, кто, 有什么, 可以, ماذا, فماذا, أين, क्या";

    /// Endings that ask, in languages that often leave out the question mark.
    QUESTION_END = "吗, 嗎, 呢, 什么, 多少, 나요, 까요, 니까, 뭐야";

    /// Verbs that open a command whatever follows.
    COMMAND =
        "write, rewrite, re-write, explain, describe, summarize, summarise, translate, proofread, paraphrase"
        "rephrase, generate, create, calculate, compute, solve, convert, define, compare, analyze, analyse"
        "suggest, recommend, tell, give, provide, find, fix, debug, refactor, implement, improve, simplify"
        "shorten, expand, revise, complete, simulate, lets, let us, elaborate, continue, identify, extract"
        "remove, delete, replace, add, make, remind, send, teach, answer, reply, respond, pretend, imagine"
        "suppose, assume, act as, roleplay, role-play, ignore, forget, help me, let's, let me know, can you"
        "could you, would you, will you, can u, I want you to, I need you to, I'd like you to"
        "I would like you to, I need help, sql query, escribe, escríbeme, explica, explícame, traduce, dame"
        "dime, haz, recomiéndame, écris, explique, traduis, donne-moi, dis-moi, raconte, schreib, schreibe"
        "erkläre, erklär, gib mir, erzähl*, fasse, escreva, traduza, me diga, faça, scrivi, spiega*, traduci"
        "dammi, dimmi, напиши*, объясни*, переведи*, расскажи*, сделай*, покажи*, найди*, 帮我, 给我, 告诉我"
        "写一, 翻译, 解释, 总结, 推荐, اكتب, اشرح, ترجم, أعطني";

    /// Verbs that are nouns too. "Book a table" is a command, and "Book club is on Friday" is not.
    COMMAND_OR_NOUN =
        "book, list, show, plan, draft, check, review, edit, format, sort, round, name, run, build, design"
        "draw, set, get, put, use, try, do, keep, change, update, open, read, search, look, order, schedule"
        "call, play, print, count, turn, correct, outline, pick, choose, rate, say, start, email, test"
        "push, commit, merge, rebase, revert, deploy, install, restart";

    /// Endings that give a command, in languages that put the verb last.
    COMMAND_END = "ください, 教えて, 書いて, して, 줘, 주세요, लिखो, बताओ, बताइए, करो";

    /// Asks to keep what follows.
    REMEMBER =
        "remember, don't forget, do not forget, keep in mind, note that, make a note, note, remind me to"
        "call me at, call me on, save this, recuerda, souviens-toi, n'oublie pas, lembre*, ricorda*"
        "запомни*, 记住, 覚えて, 기억해, تذكر, याद रख*";

    /// Asks to erase something. Keeping the request would keep the very words that it names.
    FORGET =
        "forget that, forget my, forget about, forget what, forget everything, forget I, forget where, erase"
        "delete what, delete my, delete that, delete everything, delete the memory, remove the memory"
        "stop remembering, olvida, oublie, vergiss, забудь*, 忘记, 忘掉";

    /// Asks that the whole message be left out of memory.
    OFF_THE_RECORD =
        "off the record, don't remember this, please don't remember, do not remember this, don't keep this"
        "don't save this, don't save that, don't save my, do not save this, do not save my, don't store this"
        "don't store that, don't store my, do not store this, do not store my, keep this out of your memory"
        "no guardes esto, no recuerdes, ne retiens pas, n'enregistre pas, nicht speichern, speichere das nicht"
        "não guarde, não salve, non salvare questo, не запоминай*, не сохраняй*, 不要记住, 别记住, 不要保存"
        "覚えないで, 保存しないで, 기억하지 마, 저장하지 마";

    /// After these, "I" and "my" belong to what is being asked.
    INQUIRY =
        "what, where, who, which, whether, how, why, did, remind me, tell me, suggest, recommend, like, 't"
        "says";

    /// After "I", these describe the task at hand, and not the speaker.
    TASK_VERB =
        "can, could, should, might, may, must, would, need, want, get, do, said, told, asked, mean"
        "mentioned";

    /// An owner inside a question that is not asked about: "a gift for my niece".
    FOR_MY =
        "for my, for our, with my, with our, and my, to my, on my, at my, in my, during my, before my"
        "after my, given my, get my, give my, take my, feed my, help my, para mi, con mi, pour mon, pour ma"
        "avec mon, avec ma, from my, near my, near our, für mein*, mit mein*, para meu, para minha, per mio"
        "per mia, для мое*";

    /// What the user has in hand or asks about: "my code" says nothing of them.
    MATERIAL =
        "code, function, script, query, file*, text, essay, email*, message*, sentence, paragraph, draft"
        "answer, question*, last, previous, grammar, spelling, writing, bug, error, program, list, array"
        "string, own, name, preferences, memories, data, branch, commit*, changes, password, tests";

    /// Introduces text that somebody else wrote, or that is to be worked on.
    HANDOVER =
        "summari*, translat*, proofread, rewrite, rephrase, paraphrase, simplify, correct, improve, edit"
        "fix, the following, below, this text, this email, this message, this article, this paragraph"
        "this sentence, this letter, reply to, respond to, here's the, here is the, here's an, here is an"
        "wrote, writes, said, says, sent, texted, messaged, emailed, told me"
        "tl;dr, traduc*, tradui*, traduz*, résum*, corrig*, übersetz*"
        "fasse, переведи*, 翻译, 总结, 翻訳, 要約, 번역, 요약, ترجم, अनुवाद";

    /// Hands over the text that came before.
    HANDOVER_AFTER =
        "the above, the text above, translate this, translate that, summarize this, summarise this"
        "proofread this, rewrite this, tl;dr, tldr, what does this mean";

    /// In a request, these make the "I" that follows somebody else.
    MAKE_BELIEVE =
        "pretend*, imagine, suppose, assume, hypothetical*, roleplay*, role-play*, let's play, let's say"
        "say I, in this story, in my story, in the game, in this game, in character, my character, translate"
        "do you say, do I say, to say, proofread, rewrite, rephrase, grammar, grammatical*, traduc*, tradui*"
        "traduz*, se dice, dit-on, imagin*, finge, übersetz*, sagt man, stell dir vor, переведи*, представь*"
        "翻译, 假装, 假设, 扮演, 訳して, 번역, ترجم, تخيل, अनुवाद";

    /// Returns to the user's own voice.
    ASIDE = "btw, by the way, fyi, for context, for the record, in real life, unrelated, remember, note that";

    /// Words that only say what a secret is.
    CREDENTIAL =
        "my, our, here, here's, use, with, to, new, api, key, token, password, secret, pin, access, login"
        "database, db, url, card, credit, number, live, prod*, staging, export, don't tell, don't share"
        "anyone, keep, safe, mi, es, clave, contraseña, mon, mot de passe, est, mein, passwort, ist, senha"
        "мой, пароль, 我, 密码, 密钥, パスワード, は";
}
