use proc_macro2::TokenStream;
use quote::quote;
use syn::Ident;

use crate::shape::{Field, Shape, Variant, listed, names, pattern, table};

pub fn expand(ty: &Ident, shape: &Shape) -> TokenStream {
    let body = match shape {
        Shape::Transparent => quote!(crate::json::ToJson::write(&self.0, out)),
        Shape::Object { fields, .. } => {
            let (pattern, object) = (pattern(fields), object(None, fields));
            quote!(let Self #pattern = self; #object)
        }
        Shape::Names(variants) => {
            let names = names(variants);
            quote!(out.name(#names, *self as usize))
        }
        Shape::Keyed(variants) => {
            let (names, idents, indexes) =
                (names(variants), variants.iter().map(|it| &it.ident), 0..variants.len());
            quote! {
                let (index, value): (_, &dyn crate::json::ToJson) = match self { #(Self::#idents(it) => (#indexes, it),)* };
                out.keyed(#names, index, value)
            }
        }
        Shape::Tagged(variants) => {
            let arms = variants.iter().map(|Variant { ident, name, fields }| {
                let (pattern, object) = (pattern(fields), object(Some(name), fields));
                quote!(Self::#ident #pattern => #object)
            });
            quote!(match self { #(#arms,)* })
        }
    };
    quote! {
        impl crate::json::ToJson for #ty {
            fn write(&self, out: &mut crate::json::Writer) { #body }
        }
    }
}

fn object(tag: Option<&str>, fields: &[Field]) -> TokenStream {
    let (table, values) = (table(tag.is_some(), fields), listed(fields).map(|field| &field.binding));
    let tag = tag.map(|name| quote!(&#name,));
    quote!(out.object(#table, &[#tag #(#values),*]))
}
