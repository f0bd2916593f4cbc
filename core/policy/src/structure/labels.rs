//! The names that templates, mail programs and forms give to the parts of a text.

use carryover_text::head;

/// A label and its colon are at most this long.
const LABEL_BYTES: usize = 60;

/// Names in lower case, separated by commas.
pub struct Names(&'static str);

impl Names {
    pub fn has(&self, name: &str) -> bool {
        let name = name.to_lowercase().replace(['_', '-'], " ");
        self.0.split(',').any(|listed| listed.trim_ascii() == name)
    }

    /// Whether `name` is listed, or its last words are, as in "Retrieved context".
    pub fn ends(&self, name: &str) -> bool {
        let mut endings =
            name.rmatch_indices([' ', '_', '-']).take(2).filter_map(|(at, _)| name.get(at + 1..));
        self.has(name) || endings.any(|ending| self.has(ending))
    }

    /// Whether `line` opens with one of the names as whole words.
    pub fn opens(&self, line: &str) -> bool {
        let line = head(line, LABEL_BYTES).to_lowercase();
        let follows = |listed: &str| Some(line.strip_prefix(listed.trim_ascii())?.chars().next());
        self.0.split(',').filter_map(follows).any(|next| !next.is_some_and(|c| c.is_ascii_alphanumeric()))
    }
}

/// What a template calls the user's words.
pub const REQUEST: Names = Names(
    "question, query, user, human, user message, user input, user request, user prompt, user text, userquery, \
     usermessage, userrequest, userinput, user says, current message, latest message, pregunta, consulta, usuario, \
     frage, nutzer, pergunta, domanda, utilisateur, вопрос, 问题, 用户, 質問, 질문, السؤال, प्रश्न",
);

/// What a template may call them, and may also call a text to work on.
pub const INPUT: Names = Names("message, input, prompt, request, task, q");

/// What a template calls the text that it adds.
pub const CONTEXT: Names = Names(
    "context, document, documents, source, sources, results, passages, excerpts, snippets, knowledge, \
     knowledge base, chat history, conversation history, conversation, transcript, system, system prompt, \
     instructions, guidelines, content, contents, contexto, contexte, kontext, contesto, documentos, dokumente, \
     контекст, 上下文, 参考资料, 资料, コンテキスト, 문맥, 컨텍스트, السياق, संदर्भ",
);

/// What a template or a transcript calls the model's words.
pub const ANSWER: Names = Names(
    "answer, assistant, ai, bot, response, output, respuesta, antwort, réponse, resposta, ответ, 回答, 助手",
);

pub const MAIL_HEADER: Names = Names(
    "from, to, cc, subject, date, sent, de, para, asunto, assunto, fecha, enviado, à, objet, envoyé, von, an, \
     betreff, gesendet, datum, da, a, oggetto, от, кому, тема, 发件人, 收件人, 主题, 差出人, 宛先, 件名, 보낸 사람, \
     받는 사람, 제목, من, إلى, الموضوع",
);

pub const FORWARD: Names = Names(
    "forwarded from, forwarded message, begin forwarded, original message, fwd, fw, reenviado, mensaje reenviado, \
     mensaje original, message transféré, transféré de, weitergeleitet, weitergeleitete nachricht, \
     ursprüngliche nachricht, encaminhado, encaminhada, mensagem encaminhada, inoltrato, messaggio inoltrato, \
     переслано, пересланное сообщение, 转发自, 转发的邮件, 転送, 전달된",
);

pub const SALUTATION: Names = Names(
    "dear, to whom it may concern, hi all, hi team, hi everyone, estimado, estimada, estimados, cher, chère, \
     sehr geehrte, sehr geehrter, prezado, prezada, gentile, egregio, уважаемый, уважаемая, 尊敬的, 拝啓",
);

/// What an app calls a file whose text it has put in the message.
pub const FILE: Names = Names(
    "file, filename, file name, file content, attachment, attached file, document, source, contents of",
);

/// What an app calls the texts that it has retrieved.
pub const FINDINGS: Names = Names("search results, documents, sources, passages, excerpts, snippets");

/// Labels that people put before their own words, which are no speaker's name.
pub const HEADING: Names = Names(
    "note, notes, update, edit, ps, fyi, btw, nb, important, reminder, remember, background, problem, issue, goal, \
     situation, status, news, today, also, ok, okay, so, well, correction, warning, disclaimer, summary, tldr, idea, \
     plan, help, urgent, confession, fact, example, me, bio, about, constraint, constraints, caveat, honestly, \
     again, anyway, finally, first, second, reason, result, todo, rant, setup, info, preference, preferences, rule, \
     nota, ojo, importante, aviso, remarque, attention, hinweis, wichtig, achtung, übrigens, важно, кстати",
);

/// The label that `line` opens with, and what follows its colon. Markdown's marks around it are left out.
pub fn label(line: &str) -> Option<(&str, &str)> {
    let at = head(line, LABEL_BYTES).find([':', '：'])?;
    let (name, rest) = line.split_at(at);
    let rest = rest.trim_start_matches([':', '：']);
    let name = name.trim_matches(|c: char| c.is_whitespace() || "#*".contains(c));
    let is_name = !name.is_empty() && name.split(' ').count() <= 3 && !rest.starts_with('/');
    is_name.then(|| (name, rest.strip_prefix("**").unwrap_or(rest)))
}
