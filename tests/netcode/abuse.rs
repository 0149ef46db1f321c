//! What must hold for any bytes. The fuzzer and the seeded tests share it.
#![allow(dead_code, reason = "each fuzz target uses its own share")]

use fastrand::Rng;
use sinew::*;

use crate::fight::*;

/// Gives bytes a right checksum, as a cheat or a buggy peer would.
pub fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let length = bytes.len().saturating_sub(4);
    let checksum = crc32fast::hash(&bytes[..length]);
    bytes.splice(length.., checksum.to_le_bytes());
    bytes
}

/// Refused bytes change nothing. Accepted ones play on with a finite pose. Says whether any were accepted.
pub fn restore_anything(fighter: &Fighter, bytes: &[u8]) -> bool {
    let (mut fighter, mut accepted) = (fighter.clone(), false);
    for part in 0..3 {
        let before = fighter.saved();
        if fighter.restore(part, bytes).is_ok() {
            accepted = true;
            let again = fighter.saved();
            fighter.restore(part, &again[part]).unwrap();
        } else {
            assert_eq!(fighter.saved(), before);
        }
    }
    if accepted {
        let rng = &mut Rng::with_seed(bytes.len() as u64);
        fighter.call(rng);
        for _ in 0..12 {
            fighter.animator.trace().to_string();
            let outcome = fighter.frame(rng);
            assert!(
                outcome
                    .pose
                    .into_iter()
                    .map(f32::from_bits)
                    .all(f32::is_finite)
            );
        }
    }
    accepted
}

/// A file that builds can be played, reloaded into and out of, and saved. Says whether it built.
pub fn play_anything(fighter: &Fighter, file: &[u8]) -> bool {
    let graph = match Graph::from_json(&MODEL, file) {
        Ok(graph) => graph,
        Err(error) => {
            assert!(!error.to_string().contains(char::is_control), "{error:?}");
            return false;
        }
    };
    graph.warnings();
    graph.outline();
    let (mut animator, mut pose) = (fighter.animator.clone(), fighter.pose.clone());
    let rng = &mut Rng::with_seed(file.len() as u64);
    animator.switch_graph(&graph, 0.2).unwrap();
    for _ in 0..12 {
        random_call(&mut animator, &graph, &SPIN, rng);
        animator.advance(4.0 * random_dt(rng));
        animator
            .events()
            .for_each(|event| drop(event.name.to_owned()));
        animator.evaluate(&mut pose);
    }
    animator.trace().to_string();
    animator.switch_graph(&GRAPH, 0.2).unwrap();
    animator.advance(0.1);
    animator
        .events()
        .for_each(|event| drop(event.name.to_owned()));
    true
}

/// Swaps a name or a number of a JSON text for another of the text, or for an awkward one.
pub fn swap_word(text: &[u8], rng: &mut Rng) -> Vec<u8> {
    const AWKWARD: [&str; 12] = [
        "0", "-1", "1e-30", "3e38", "-0.0", "0.5", "1000", "null", "true", "[]", "{}", "\"*\"",
    ];
    let is_mark = |byte: &u8| b"{}[]:, \n".contains(byte);
    let mut words: Vec<&[u8]> = text.chunk_by(|a, b| is_mark(a) == is_mark(b)).collect();
    let places: Vec<usize> = (0..words.len())
        .filter(|&index| !is_mark(&words[index][0]))
        .collect();
    if let (Some(&place), Some(&other)) = (rng.choice(&places), rng.choice(&places)) {
        words[place] = if rng.bool() {
            words[other]
        } else {
            AWKWARD[rng.usize(..AWKWARD.len())].as_bytes()
        };
    }
    words.concat()
}

/// A fighter that has fought for a while.
pub fn veteran(seed: u64) -> Fighter {
    let (mut fighter, rng) = (Fighter::new(), &mut Rng::with_seed(seed));
    for _ in 0..60 {
        fighter.frame(rng);
    }
    fighter
}
