//! The examples of `docs/checking.md`.

fn report(model: &sinew::Model) {
    let humanoid = sinew::retarget::Humanoid::detect(model).ok();
    for finding in sinew::inspect::findings(model, humanoid.as_ref()) {
        println!("[{}] {finding}\n    {}", finding.kind(), finding.remedy());
    }
}

#[test]
fn from_the_library() {
    report(sinew::import::mannequin().model());
}
