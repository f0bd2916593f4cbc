//! The part of `#[serde(…)]` that the core uses. Anything else fails to compile.

use heck::{ToLowerCamelCase, ToSnakeCase};
use syn::{Attribute, Ident, LitStr, Result};

#[derive(Default)]
pub struct Options {
    pub rename: Option<LitStr>,
    pub rename_all: Option<LitStr>,
    pub tag: Option<LitStr>,
    pub content: Option<LitStr>,
    pub skip_serializing_if: Option<LitStr>,
    pub deserialize_with: Option<LitStr>,
    pub default: bool,
    pub skip: bool,
    pub deny_unknown_fields: bool,
    pub transparent: bool,
}

impl Options {
    pub fn of(attributes: &[Attribute]) -> Result<Self> {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("serde")) {
            attribute.parse_nested_meta(|meta| {
                let text = || meta.value()?.parse().map(Some);
                match meta.path.require_ident()?.to_string().as_str() {
                    "rename" => options.rename = text()?,
                    "rename_all" => options.rename_all = text()?,
                    "tag" => options.tag = text()?,
                    "content" => options.content = text()?,
                    "skip_serializing_if" => options.skip_serializing_if = text()?,
                    "deserialize_with" => options.deserialize_with = text()?,
                    "default" => options.default = true,
                    "skip" => options.skip = true,
                    "deny_unknown_fields" => options.deny_unknown_fields = true,
                    "transparent" => options.transparent = true,
                    _ => return Err(meta.error("unsupported option")),
                }
                Ok(())
            })?;
        }
        Ok(options)
    }

    /// The name in JSON of one of this type's fields or variants.
    pub fn name(&self, member: &Ident, own: &Self) -> Result<String> {
        let name = member.to_string();
        Ok(match (&own.rename, &self.rename_all) {
            (Some(given), _) => given.value(),
            (None, None) => name,
            (None, Some(case)) if case.value() == "camelCase" => name.to_lower_camel_case(),
            (None, Some(case)) if case.value() == "snake_case" => name.to_snake_case(),
            (None, Some(case)) => return Err(syn::Error::new_spanned(case, "unsupported case")),
        })
    }
}
