//! A directive as it is stored and exported, and the limits it must keep.

use carryover_text::{secrets, tokens};
use serde::{Deserialize, Serialize};

use super::{render, trigger};

const MAX_TRIGGERS: usize = 32;
const MAX_TRIGGER_CHARS: usize = 300;
const MAX_STEPS: usize = 50;
const MAX_BYTES: usize = 32_000;
/// Low enough that any one directive, with its frame, fits the default budget.
const MAX_TOKENS: u32 = 800;

/// What a directive offers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "openapi", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum DirectiveKind {
    /// Something that was learned, usually from a mistake.
    #[default]
    Lesson,
    /// A way to do something.
    Procedure,
}

/// Advice that is shown when a tool call touches one of its triggers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "ts", derive(ts_rs::TS))]
#[cfg_attr(feature = "openapi", derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", default)]
pub struct Directive {
    /// Names the directive within its scope.
    pub id: String,
    /// A lesson or a procedure.
    pub kind: DirectiveKind,
    /// The advice itself.
    pub text: String,
    /// Tool names, paths, commands, identifiers or error text. Any one of them fires the directive.
    pub triggers: Vec<String>,
    /// Why the advice holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "ts", ts(optional))]
    pub because: Option<String>,
    /// What to do, in order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "ts", ts(as = "Option<Vec<String>>", optional))]
    pub steps: Vec<String>,
    /// Stops a matching call until the model has seen the directive.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "ts", ts(as = "Option<bool>", optional))]
    pub hold: bool,
    /// When it was added, in ISO 8601.
    pub at: String,
}

impl Directive {
    /// Trims the fields, masks their secrets and drops repeated triggers.
    ///
    /// # Errors
    /// Names the field that is blank, past its limit or could never fire.
    pub fn checked(mut self) -> Result<Directive, String> {
        within("triggers", self.triggers.len(), MAX_TRIGGERS)?;
        within("steps", self.steps.len(), MAX_STEPS)?;
        within("bytes", self.fields().map(String::len).sum(), MAX_BYTES)?;

        self.text = cleaned(&self.text, "text")?;
        self.because = self.because.map(|because| cleaned(&because, "because")).transpose()?;
        for (at, step) in self.steps.iter_mut().enumerate() {
            *step = cleaned(step, &format!("steps[{at}]"))?;
        }
        for (at, given) in std::mem::take(&mut self.triggers).iter().enumerate() {
            let field = format!("triggers[{at}]");
            let text = cleaned(given, &field)?;
            within(&format!("characters in {field}"), text.chars().count(), MAX_TRIGGER_CHARS)?;
            if let Some(flaw) = trigger::flaw(trimmed(given)) {
                return Err(format!("The directive's {field} {flaw}."));
            }
            if !self.triggers.contains(&text) {
                self.triggers.push(text);
            }
        }
        if self.triggers.is_empty() {
            return Err(
                "The directive has no triggers: give a tool name, path, command or error text.".into()
            );
        }
        let shown_trigger = self.triggers.iter().map(|text| tokens::estimate(text)).max().unwrap_or(0);
        let size = tokens::estimate(&render::entry(&self)) + shown_trigger;
        within("tokens of text, reason, steps and longest trigger", size as usize, MAX_TOKENS as usize)?;
        Ok(self)
    }

    /// Every string that the author wrote.
    pub(super) fn fields(&self) -> impl Iterator<Item = &String> {
        [&self.text].into_iter().chain(&self.because).chain(&self.steps).chain(&self.triggers)
    }

    /// The same, for masking.
    pub fn fields_mut(&mut self) -> Vec<&mut String> {
        let Self { text, because, steps, triggers, .. } = self;
        [text].into_iter().chain(because).chain(steps).chain(triggers).collect()
    }

    /// Whether a model would see no difference between the two.
    pub fn reads_like(&self, other: &Self) -> bool {
        self.text == other.text && render::entry(self) == render::entry(other)
    }
}

fn within(what: &str, count: usize, limit: usize) -> Result<(), String> {
    if count > limit {
        return Err(format!("The directive has {count} {what}, and the limit is {limit}."));
    }
    Ok(())
}

fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

fn cleaned(text: &str, field: &str) -> Result<String, String> {
    let text = trimmed(text);
    if text.is_empty() {
        return Err(format!("The directive's {field} is blank."));
    }
    Ok(secrets::mask(&text.replace("\r\n", "\n")).into_owned())
}
