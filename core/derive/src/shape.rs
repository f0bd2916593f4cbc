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
    /// Its `json::Field`, unless it is skipped.
    pub entry: Option<TokenStream>,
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

/// A `&'static [json::Field]`.
pub fn table(is_tagged: bool, fields: &[Field]) -> TokenStream {
    let (tag, entries) =
        (is_tagged.then(|| quote!(crate::json::Field::TAG,)), listed(fields).map(|it| &it.entry));
    assert!(fields.len() < 32, "the reader has a bit for each field");
    quote!(&[#tag #(#entries),*])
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
        let omitted = match &options.skip_serializing_if {
            None => quote!(Never),
            Some(test) if test.value() == "Option::is_none" => quote!(IfNull),
            Some(test) if test.value() == "Vec::is_empty" => quote!(IfEmpty),
            Some(test) if test.value() == "std::ops::Not::not" => quote!(IfFalse),
            Some(test) => return Err(Error::new_spanned(test, "unsupported test")),
        };
        let has_default = container.default || options.default || options.skip;
        let is_required = !has_default && !is_option(&field.ty);
        let entry = quote! {
            crate::json::Field { name: #name, is_required: #is_required, omitted: crate::json::Omitted::#omitted }
        };
        fields.push(Field {
            member,
            binding: format_ident!("field{}", fields.len()),
            entry: (!options.skip).then_some(entry),
            has_default,
            read_with: options.deserialize_with.map(|path| path.parse()).transpose()?,
        });
    }
    Ok(fields)
}

fn is_option(ty: &Type) -> bool {
    matches!(ty, Type::Path(it) if it.path.segments.last().is_some_and(|last| last.ident == "Option"))
}
