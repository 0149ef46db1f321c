//! Each mistake, made on the mannequin, gives its own finding and no other.

mod motion;
mod skin;
mod stance;

use sinew::retarget::Humanoid;
use sinew::{Model, inspect};

fn mannequin() -> Model {
    sinew::import::mannequin().into_model()
}

fn findings(model: &Model) -> Vec<inspect::Finding> {
    inspect::findings(model, Humanoid::detect(model).ok().as_ref())
}

#[track_caller]
fn only(model: &Model, kind: &str) -> inspect::Finding {
    let mut found = findings(model);
    assert_eq!(
        Vec::from_iter(found.iter().map(|own| own.kind())),
        [kind],
        "{found:?}"
    );
    found.remove(0)
}

#[test]
fn the_mannequin_and_its_clips_are_clean_also_when_compressed() {
    assert_eq!(findings(&mannequin()), []);
    assert_eq!(findings(&mannequin().compressed(0.0005).unwrap()), []);
}
