use carryover_core::{Error, ErrorCode, Failure, Problem, Reply, Result};

use super::{IntoCore, IntoWit};
use crate::wit::errors as wit;

macro_rules! codes {
    ($($code:ident),*) => {
        impl IntoWit<wit::Error> for Error {
            fn into_wit(self) -> wit::Error {
                let Problem { code, message, hint } = *self.0;
                let problem = wit::Problem { message, hint };
                match code { $(ErrorCode::$code => wit::Error::$code(problem)),* }
            }
        }
        impl IntoCore<Error> for wit::Error {
            fn into_core(self) -> Result<Error> {
                let (code, problem) = match self { $(Self::$code(problem) => (ErrorCode::$code, problem)),* };
                Ok(Error(Box::new(Problem { code, message: problem.message, hint: problem.hint })))
            }
        }
    };
}

codes! {
    InvalidInput, TooLarge, NotFound, Conflict, Unsupported, UnsupportedFormat, NoScope, NoStore, StoreFailed,
    HookFailed, Timeout, Trapped, Held, Unauthorized, Forbidden, BackendUnreachable, BackendUnauthorized, BackendRateLimited,
    BackendRejected, BackendFailed, BackendBadReply
}

/// What the core hears of an import's outcome.
pub fn reply<C>(answer: fn(C) -> Reply, outcome: Result<impl IntoCore<C>, wit::Failure>) -> Reply {
    let (code, message) = match outcome.map(IntoCore::into_core) {
        Ok(Ok(value)) => return answer(value),
        Ok(Err(error)) => (None, error.0.message),
        Err(wit::Failure::TimedOut) => return Reply::TimedOut(()),
        Err(wit::Failure::UnsupportedFormat(message)) => (Some(ErrorCode::UnsupportedFormat), message),
        Err(wit::Failure::Unreachable(message)) => (Some(ErrorCode::BackendUnreachable), message),
        Err(wit::Failure::BadReply(message)) => (Some(ErrorCode::BackendBadReply), message),
        Err(wit::Failure::Other(message)) => (None, message),
    };
    Reply::Failed(Failure { message, code })
}
