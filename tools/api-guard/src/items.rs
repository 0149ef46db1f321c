//! What the library's items promise, read from rustdoc's JSON.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use public_api::PublicItem;
use rustdoc_types::{
    Attribute, Crate, Id, Impl, Item, ItemEnum, StructKind, Trait, Type, VariantKind,
};

use crate::spelling;

/// Rustdoc lists these, but stable Rust cannot name them.
const UNSTABLE_TRAITS: [&str; 3] = ["Freeze", "StructuralPartialEq", "UnsafeUnpin"];

/// Lines of the form `PUBLIC_PATH: FACT`. An item with several public paths is listed under each.
pub fn promises(rustdoc_json: &Path) -> Result<Vec<String>> {
    let unreadable = "cannot read rustdoc's JSON; a newer Rust may need a newer `public-api`";
    let documented: Crate = serde_json::from_slice(&fs::read(rustdoc_json)?).context(unreadable)?;
    let public = public_api::Builder::from_rustdoc_json(rustdoc_json)
        .omit_blanket_impls(true)
        .build()
        .context(unreadable)?;
    let index = Index(documented.index);

    let mut promises = Vec::new();
    let mut public_paths: HashMap<Id, Vec<String>> = HashMap::new();
    for item in public.items() {
        if index.enclosing_impl(item).is_none() {
            let path = spelling::declared_path(item);
            let facts = index.facts(item, None).into_iter();
            promises.extend(facts.map(|fact| format!("{path}: {fact}")));
            public_paths.entry(item.id()).or_default().push(path);
        }
    }
    for item in public.items() {
        let Some(block) = index.enclosing_impl(item) else {
            continue;
        };
        if !is_promised(index.item(item.id()), block) {
            continue;
        }
        let owner = named_type(&block.for_);
        // As in `impl From<Transform> for Mat4`, the implementing type may be another crate's.
        let foreign = vec!["sinew".to_owned()];
        let paths = owner.and_then(|owner| public_paths.get(&owner));
        let self_name = owner.and_then(|owner| index.0.get(&owner)?.name.as_deref());
        for fact in index.facts(item, self_name) {
            let paths = paths.unwrap_or(&foreign).iter();
            promises.extend(paths.map(|path| format!("{path}: {fact}")));
        }
    }
    Ok(promises)
}

/// Whether callers can rely on `item`, which is the impl `block` or is in it.
fn is_promised(item: &Item, block: &Impl) -> bool {
    let Some(implemented) = &block.trait_ else {
        // A plain block's heading says something only if it has parameters.
        return !matches!(item.inner, ItemEnum::Impl(_)) || !block.generics.params.is_empty();
    };
    // The trait fixes its functions' signatures, whichever of them the block overrides.
    let is_function = matches!(item.inner, ItemEnum::Function(_));
    let is_unstable = UNSTABLE_TRAITS.contains(&implemented.path.as_str());
    !(is_function || is_unstable || block.is_negative)
}

fn named_type(written: &Type) -> Option<Id> {
    match written {
        Type::ResolvedPath(path) => Some(path.id),
        _ => None,
    }
}

struct Index(HashMap<Id, Item>);

impl Index {
    fn item(&self, id: Id) -> &Item {
        &self.0[&id]
    }

    /// The impl block that the item is, or is in.
    fn enclosing_impl(&self, item: &PublicItem) -> Option<&Impl> {
        let mut candidates = [item.id()].into_iter().chain(item.parent_id());
        candidates.find_map(|id| match &self.item(id).inner {
            ItemEnum::Impl(block) => Some(block),
            _ => None,
        })
    }

    fn facts(&self, public: &PublicItem, self_name: Option<&str>) -> Vec<String> {
        let item = self.item(public.id());
        let mut declaration = spelling::declaration(public, self_name);
        if has_only_private_tuple_fields(item) {
            declaration.truncate(declaration.rfind('(').unwrap_or(declaration.len()));
        }
        let is_const =
            matches!(&item.inner, ItemEnum::Function(function) if function.header.is_const);

        let mut facts = Vec::new();
        facts.extend(is_const.then(|| format!("const {declaration}")));
        facts.extend(spelling::representation(public).map(str::to_owned));
        facts.extend(self.closed_set(item));
        facts.push(declaration);
        facts
    }

    /// The members that callers may spell out in full, so that one more would break them.
    fn closed_set(&self, item: &Item) -> Option<String> {
        if item.attrs.contains(&Attribute::NonExhaustive) {
            return None;
        }
        match &item.inner {
            ItemEnum::Enum(choice) if !choice.has_stripped_variants => {
                // Their order shows in `as` casts and derived comparisons.
                let variants = self.names(&choice.variants).join(", ");
                Some(format!("has only the variants [{variants}]"))
            }
            ItemEnum::Trait(interface) => Some(self.required_items(interface)),
            _ => {
                let mut fields = self.names(&fields_if_all_public(item)?);
                let has_fixed_layout = item.attrs.iter().any(|a| matches!(a, Attribute::Repr(_)));
                if !has_fixed_layout {
                    fields.sort_unstable();
                }
                Some(format!("has only the fields [{}]", fields.join(", ")))
            }
        }
    }

    fn required_items(&self, interface: &Trait) -> String {
        let mut required = interface.items.clone();
        required.retain(|&id| match &self.item(id).inner {
            ItemEnum::Function(function) => !function.has_body,
            ItemEnum::AssocConst { value, .. } => value.is_none(),
            _ => true,
        });
        let mut names = self.names(&required);
        names.sort_unstable();
        format!("requires only [{}]", names.join(", "))
    }

    fn names(&self, ids: &[Id]) -> Vec<&str> {
        let items = ids.iter().map(|&id| self.item(id));
        items.filter_map(|item| item.name.as_deref()).collect()
    }
}

/// The fields of a struct or a variant, unless some are private or hidden.
fn fields_if_all_public(item: &Item) -> Option<Vec<Id>> {
    match &item.inner {
        ItemEnum::Struct(record) => match &record.kind {
            StructKind::Unit => Some(Vec::new()),
            StructKind::Tuple(fields) => fields.iter().copied().collect(),
            StructKind::Plain {
                fields,
                has_stripped_fields,
            } => (!has_stripped_fields).then(|| fields.clone()),
        },
        ItemEnum::Variant(variant) => match &variant.kind {
            VariantKind::Plain => Some(Vec::new()),
            VariantKind::Tuple(fields) => fields.iter().copied().collect(),
            VariantKind::Struct {
                fields,
                has_stripped_fields,
            } => (!has_stripped_fields).then(|| fields.clone()),
        },
        _ => None,
    }
}

/// Callers cannot tell such a struct, `Name(_, _)`, from one with named private fields.
fn has_only_private_tuple_fields(item: &Item) -> bool {
    let ItemEnum::Struct(record) = &item.inner else {
        return false;
    };
    matches!(&record.kind, StructKind::Tuple(fields) if fields.iter().all(Option::is_none))
}
