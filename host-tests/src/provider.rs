//! A memory that is chosen for each caller.

use crate::Memory;
use crate::wit::errors::{Error, Problem};

/// Why a provider could not choose.
pub type ProviderError = Box<dyn std::error::Error>;

/// Chooses a memory for each caller. It is asked once for each turn or model call.
pub trait Provider<Access> {
    /// The caller's memory, or `None` to go without.
    fn memory_for_access(&mut self, access: &Access) -> Result<Option<&mut Memory>, ProviderError>;
}

/// The same memory for everyone.
impl<Access> Provider<Access> for Memory {
    fn memory_for_access(&mut self, _: &Access) -> Result<Option<&mut Memory>, ProviderError> {
        Ok(Some(self))
    }
}

/// An app in which memory is optional.
impl<Access, P: Provider<Access>> Provider<Access> for Option<P> {
    fn memory_for_access(&mut self, access: &Access) -> Result<Option<&mut Memory>, ProviderError> {
        self.as_mut().map_or(Ok(None), |provider| provider.memory_for_access(access))
    }
}

/// Asks the provider, and runs `open` on the caller's memory. Without one, it gives the errors that say why.
pub(crate) fn with_memory<'a, Access, T>(
    provider: &'a mut impl Provider<Access>,
    access: &Access,
    open: impl FnOnce(&mut Memory) -> Result<T, Error>,
) -> Result<(&'a mut Memory, T), Vec<Error>> {
    let failed = |cause| {
        let (message, hint) = (format!("The provider failed: {cause}."), "Check `memory_for_access`.".into());
        vec![Error::HookFailed(Problem { message, hint })]
    };
    let memory = provider.memory_for_access(access).map_err(failed)?.ok_or_else(Vec::new)?;
    let opened = memory.reporting(open).map_err(|trap| vec![trap])?;
    Ok((memory, opened))
}
