//! Guessing which name was meant.

/// Only the ends of longer names are compared, which bounds the cost.
const LONGEST: usize = 96;
const NAMESPACE_MARKS: [char; 2] = [':', '|'];
/// What leaving words off a name costs its likeness.
const PREFIX_COST: f64 = 0.05;

/// How likely `candidate` is the name that was meant, from 0. A name that an exporter has only put
/// a prefix on (`Armature|Walk`, `mixamorig:LeftArm`, `DEF-spine`) beats any that is spelled alike.
pub(super) fn likeness(wanted: &str, candidate: &str) -> f64 {
    let [wanted, candidate] = [wanted, candidate]
        .map(|name| &name[name.floor_char_boundary(name.len().saturating_sub(LONGEST))..]);
    let bare_wanted = wanted.rsplit(NAMESPACE_MARKS).next().unwrap_or(wanted);
    let whole = spelling(wanted, candidate);
    let best_piece = best_spelling(bare_wanted, candidate.split(NAMESPACE_MARKS));
    let best_tail = best_spelling(bare_wanted, tails(candidate));
    if best_piece == 1.0 {
        3.0 + whole
    } else if best_tail == 1.0 {
        // The shorter the prefix, the better.
        2.0 + wanted.len() as f64 / candidate.len().max(wanted.len()) as f64
    } else {
        let unprefixed =
            tails(wanted).any(|tail| tail.len() > 2 && tail.eq_ignore_ascii_case(candidate));
        whole
            .max(best_piece)
            .max(best_tail - PREFIX_COST)
            .max(f64::from(unprefixed) * (1.0 - PREFIX_COST))
    }
}

/// From 0 to 1, whatever the letter case. Edit distance alone forgives swapped letters in a short
/// name, and Jaro-Winkler alone a missing end.
fn spelling(a: &str, b: &str) -> f64 {
    let a = a.to_lowercase();
    let b = b.to_lowercase();
    f64::midpoint(
        strsim::jaro_winkler(&a, &b),
        strsim::normalized_damerau_levenshtein(&a, &b),
    )
}

fn best_spelling<'a>(wanted: &str, names: impl Iterator<Item = &'a str>) -> f64 {
    names.map(|name| spelling(wanted, name)).fold(0.0, f64::max)
}

/// The name from each of its later words on.
fn tails(name: &str) -> impl Iterator<Item = &str> {
    let pairs = name.chars().zip(name.char_indices().skip(1));
    let starts_word = |before: char, letter: char| {
        letter.is_alphanumeric()
            && (!before.is_alphanumeric() || (before.is_lowercase() && letter.is_uppercase()))
    };
    pairs
        .filter(move |&(before, (_, letter))| starts_word(before, letter))
        .map(|(_, (at, _))| &name[at..])
}
