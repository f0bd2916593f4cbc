use carryover_core::api;

use crate::wit::browsing as wit;

records! {
    wit::ListOptions = api::ListRequest {
        cursor, limit, search, kind, session_id, agent_id, where_ as r#where, withdrawn; scope
    }
    wit::Listed = api::Listed { memories, cursor }
    wit::Verdict = api::Verdict { id, text, shown, reason, cause, score, shared_from }
    wit::Explanation = api::Explanation { summary, memories, context }
}

enums! {
    wit::Cause = api::Cause {
        Profile, Words, Meaning, Circumstance, Helpful, Context, Update, OverBudget, InPrompt, Outdated, Past,
        TaskTalk, WeakMatch, GeneralRequest, NoMatch, Withdrawn
    }
}
