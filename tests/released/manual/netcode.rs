//! The examples of `docs/netcode.md`.

#[test]
fn saving_and_restoring() -> Result<(), sinew::Error> {
    use sinew::{Animator, Graph};
    let model = sinew::import::mannequin().into_model();

    let graph = Graph::from_clips(&model);
    let mut server = Animator::new(&graph);
    server.play("Walk")?;
    server.advance(2.5);

    let mut bytes = Vec::new();
    server.save(&mut bytes); // it appends
    assert!(bytes.len() < 64);

    let mut client = Animator::new(&graph);
    client.restore(&bytes)?; // it takes exactly one record
    assert_eq!(client.time(), server.time());

    bytes[10] ^= 1;
    assert!(client.restore(&bytes).is_err());
    Ok(())
}
