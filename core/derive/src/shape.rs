//! What a type looks like in JSON.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{Data, DeriveInput, Error, ExprPath, Fields, Ident, Member, Result, Type};

use crate::options::Options;

pub enum Shape {
    /// As its one field.
    Transparent,
    Object {
        fields: Vec<Field>,
        is_strict: bool,
    },
    /// `"name"`
    Names(Vec<Variant>),
    /// `{ "name": value }`
    Keyed(Vec<Variant>),
    /// `{ "type": "name", …fields }`
    Tagged(Vec<Variant>),
}

pub struct Variant {
    pub ident: Ident,
    pub name: String,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub member: Member,
    /// What a pattern calls it.
    pub binding: Ident,
    /// Its part of a `json::Members`, unless it is skipped.
    pub entry: Option<String>,
    pub has_default: bool,
    pub read_with: Option<ExprPath>,
}

impl Shape {
    pub fn of(input: &DeriveInput) -> Result<Self> {
        let options = Options::of(&input.attrs)?;
        let declared = match &input.data {
            Data::Struct(_) if options.transparent => return Ok(Self::Transparent),
            Data::Struct(data) => {
                let fields = fields(&data.fields, &options)?;
                return Ok(Self::Object { fields, is_strict: options.deny_unknown_fields });
            }
            Data::Enum(data) => &data.variants,
            Data::Union(_) => return Err(Error::new_spanned(input, "a union has no JSON")),
        };
        let mut variants = Vec::new();
        for variant in declared {
            let name = options.name(&variant.ident, &Options::of(&variant.attrs)?)?;
            let inner = Options { content: options.content.clone(), ..Options::default() };
            variants.push(Variant {
                ident: variant.ident.clone(),
                name,
                fields: fields(&variant.fields, &inner)?,
            });
        }
        match &options.tag {
            Some(tag) if tag.value() == "type" => Ok(Self::Tagged(variants)),
            Some(tag) => Err(Error::new_spanned(tag, "the tag must be `type`")),
            None if variants.iter().all(|variant| variant.fields.is_empty()) => Ok(Self::Names(variants)),
            None => Ok(Self::Keyed(variants)),
        }
    }
}

/// The fields that JSON has.
pub fn listed(fields: &[Field]) -> impl Iterator<Item = &Field> {
    fields.iter().filter(|field| field.entry.is_some())
}

/// Their `json::Members`.
pub fn table(is_tagged: bool, fields: &[Field]) -> TokenStream {
    assert!(fields.len() < 31, "the reader has a bit for each field");
    let tag = is_tagged.then(|| entry("type", Presence::Required));
    let entries: String = tag.into_iter().chain(fields.iter().filter_map(|it| it.entry.clone())).collect();
    quote!(crate::json::Members(#entries))
}

/// Their `json::Members`.
pub fn names(variants: &[Variant]) -> TokenStream {
    let entries: String = variants.iter().map(|variant| entry(&variant.name, Presence::Required)).collect();
    quote!(crate::json::Members(#entries))
}

/// As in `json::members`.
enum Presence {
    Required,
    Optional,
    OmittedIfNull,
    OmittedIfEmpty,
}

fn entry(name: &str, presence: Presence) -> String {
    assert!(name.len() < 32, "`{name}` is too long");
    format!("{}{name}", char::from(presence as u8 * 32 + name.len() as u8))
}

/// `{ field: binding, … }`
pub fn pattern(fields: &[Field]) -> TokenStream {
    let bindings = listed(fields).map(|Field { member, binding, .. }| quote!(#member: #binding,));
    quote!({ #(#bindings)* .. })
}

fn fields(declared: &Fields, container: &Options) -> Result<Vec<Field>> {
    let mut fields = Vec::new();
    for (field, member) in declared.iter().zip(declared.members()) {
        let options = Options::of(&field.attrs)?;
        let name = match &field.ident {
            Some(ident) => container.name(ident, &options)?,
            None => container.content.as_ref().map(syn::LitStr::value).unwrap_or_default(),
        };
        let has_default = container.default || options.default || options.skip;
        let presence = match options.skip_serializing_if.as_ref().map(syn::LitStr::value).as_deref() {
            None if has_default || is_option(&field.ty) => Presence::Optional,
            None => Presence::Required,
            Some("Option::is_none") => Presence::OmittedIfNull,
            Some("Vec::is_empty" | "std::ops::Not::not") if has_default => Presence::OmittedIfEmpty,
            Some(_) => return Err(Error::new_spanned(field, "unsupported `skip_serializing_if`")),
        };
        fields.push(Field {
            member,
            binding: format_ident!("field{}", fields.len()),
            entry: (!options.skip).then(|| entry(&name, presence)),
            has_default,
            read_with: options.deserialize_with.map(|path| path.parse()).transpose()?,
        });
    }
    Ok(fields)
}

fn is_option(ty: &Type) -> bool {
    matches!(ty, Type::Path(it) if it.path.segments.last().is_some_and(|last| last.ident == "Option"))
}
