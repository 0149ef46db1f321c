//! Writing an item so that the text does not depend on where its types are defined.

use public_api::PublicItem;
use public_api::tokens::Token;

/// The path that an item declares, such as `sinew::mesh::Topology::Lines`. Not for impls or their items.
pub fn declared_path(item: &PublicItem) -> String {
    let path = item.tokens().skip_while(|token| !is_name(token));
    path.take_while(|token| is_name(token) || is_separator(token))
        .map(Token::text)
        .collect()
}

/// The item's declaration without attributes, and with no modules in its paths.
///
/// Sinew's names and the standard library's are bare, and others keep their crate: `glam::Vec3`.
/// `Self` is written as `self_name`, if there is one.
pub fn declaration(item: &PublicItem, self_name: Option<&str>) -> String {
    let mut text = String::new();
    let mut modules: Vec<&str> = Vec::new();
    let mut tokens = item.tokens().peekable();
    while let Some(token) = tokens.next() {
        match token {
            Token::Identifier(module) if tokens.next_if(|next| is_separator(next)).is_some() => {
                modules.push(module);
            }
            Token::Annotation(_) | Token::Qualifier(_) if is_left_out(token) => {
                tokens.next_if_eq(&&Token::Whitespace);
            }
            Token::Generic(name) if name == "Self" => text += self_name.unwrap_or(name),
            _ => {
                if let Some(&root) = modules.first()
                    && !["sinew", "core", "alloc", "std"].contains(&root)
                {
                    text += root;
                    text += "::";
                }
                modules.clear();
                text += token.text();
            }
        }
    }
    text
}

/// The item's `#[repr]` attribute, if it has one.
pub fn representation(item: &PublicItem) -> Option<&str> {
    let mut texts = item.tokens().map(Token::text);
    texts.find(|text| text.starts_with("#[repr("))
}

/// Attributes and `const` may be added freely, so they are promised on lines of their own.
fn is_left_out(token: &Token) -> bool {
    matches!(token, Token::Annotation(_)) || ["pub", "const"].contains(&token.text())
}

fn is_name(token: &Token) -> bool {
    matches!(
        token,
        Token::Identifier(_) | Token::Type(_) | Token::Function(_)
    )
}

fn is_separator(token: &Token) -> bool {
    token.text() == "::"
}
