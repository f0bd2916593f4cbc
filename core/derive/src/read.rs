use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;

use crate::shape::{Field, Shape, Variant, listed, names, pattern, table};

pub fn expand(ty: &Ident, shape: &Shape) -> TokenStream {
    let blank = match shape {
        Shape::Transparent => quote!(Self(crate::json::FromJson::blank())),
        Shape::Object { fields, .. } => blank(quote!(Self), fields),
        Shape::Names(variants) | Shape::Keyed(variants) | Shape::Tagged(variants) => {
            variants.iter().take(1).map(blank_variant).collect()
        }
    };
    let fill = match shape {
        Shape::Transparent => quote!(crate::json::Fill::fill(&mut self.0, scanner)),
        Shape::Object { fields, is_strict } => {
            let (pattern, object) = (pattern(fields), object(false, fields, *is_strict));
            quote!(let Self #pattern = self; #object)
        }
        Shape::Names(variants) => {
            let choice = choice(quote!(name), variants);
            quote!(#choice Ok(()))
        }
        Shape::Keyed(variants) => {
            let (choice, idents) =
                (choice(quote!(open_keyed), variants), variants.iter().map(|it| &it.ident));
            quote!(#choice scanner.close_keyed(match self { #(Self::#idents(it) => it,)* }))
        }
        Shape::Tagged(variants) => {
            let choice = choice(quote!(tag_ahead), variants);
            let arms = variants.iter().map(|Variant { ident, fields, .. }| {
                let (pattern, object) = (pattern(fields), object(true, fields, false));
                quote!(Self::#ident #pattern => #object)
            });
            quote!(#choice match self { #(#arms,)* })
        }
    };
    quote! {
        impl crate::json::FromJson for #ty {
            fn blank() -> Self { #blank }
        }

        impl crate::json::Fill for #ty {
            fn fill(&mut self, scanner: &mut crate::json::Scanner) -> crate::Result<()> { #fill }
        }
    }
}

fn blank(path: TokenStream, fields: &[Field]) -> TokenStream {
    let values = fields.iter().map(|Field { member, has_default, .. }| match has_default {
        true => quote!(#member: Default::default()),
        false => quote!(#member: crate::json::FromJson::blank()),
    });
    quote!(#path { #(#values),* })
}

fn blank_variant(Variant { ident, fields, .. }: &Variant) -> TokenStream {
    blank(quote!(Self::#ident), fields)
}

/// Makes `self` a blank of the variant whose index the scanner's `method` gives.
fn choice(method: TokenStream, variants: &[Variant]) -> TokenStream {
    let (names, blanks) = (names(variants), variants.iter().map(blank_variant));
    let indexes = 0..variants.len();
    quote! {
        *self = match scanner.#method(#names)? { #(#indexes => #blanks,)* _ => unreachable!() };
    }
}

fn object(is_tagged: bool, fields: &[Field], is_strict: bool) -> TokenStream {
    let places = listed(fields).map(|Field { binding, read_with, .. }| match read_with {
        Some(read) => quote!(&mut crate::json::With(#binding, #read)),
        None => quote!(#binding),
    });
    let (table, tag) = (table(is_tagged, fields), is_tagged.then(|| quote!(&mut String::new(),)));
    quote!(scanner.object(#table, #is_strict, &mut [#tag #(#places),*]))
}
