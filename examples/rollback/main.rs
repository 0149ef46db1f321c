//! Rollback netcode, without a window: two peers fight over a link that delays and loses packets, a
//! third joins late to watch, and all end on the same hash.
//!
//! Peers on different kinds of machine also need the `deterministic` feature.

mod peer;
mod world;

use fastrand::Rng;
use peer::Peer;
use world::Input;

const TICKS: usize = 60 * 60;
const JOINING_TICK: usize = 1234;
/// In ticks: 50 to 200 ms.
const DELAY: std::ops::RangeInclusive<usize> = 3..=12;
const LOSS: f32 = 0.2;

/// It has all of a player's inputs, so the next makes up for one that is lost. A real game would
/// leave out those that have been acknowledged.
struct Packet {
    arrival: usize,
    receiver: usize,
    player: usize,
    inputs: Vec<Input>,
}

fn next_input(held: Input, rng: &mut Rng) -> Input {
    use Input::*;
    const CHOICES: [Input; 9] = [Stand, Walk, Run, Run, Circle, Jump, Attack, Attack, Dodge];
    if rng.u8(..25) == 0 {
        CHOICES[rng.usize(..CHOICES.len())]
    } else {
        held
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut rng = Rng::with_seed(1);
    let mut peers = vec![Peer::new()?, Peer::new()?];
    let mut in_flight: Vec<Packet> = Vec::new();
    let has_all_inputs = |peer: &Peer| peer.inputs.iter().all(|inputs| inputs.len() == TICKS);

    for now in 0.. {
        if now == JOINING_TICK {
            let (tick, saved) = peers[0].last_certain();
            println!(
                "peer 2 joins from tick {tick}, when the fighters take {} bytes",
                saved.fighters.len()
            );
            peers.push(Peer::join(tick, &saved)?);
        }
        for player in 0..2 {
            let inputs = &mut peers[player].inputs[player];
            if now < TICKS {
                inputs.push(next_input(
                    inputs.last().copied().unwrap_or_default(),
                    &mut rng,
                ));
            }
            for receiver in (0..peers.len()).filter(|&receiver| receiver != player) {
                if rng.f32() >= LOSS {
                    let inputs = peers[player].inputs[player].clone();
                    in_flight.push(Packet {
                        arrival: now + rng.usize(DELAY),
                        receiver,
                        player,
                        inputs,
                    });
                }
            }
        }
        for packet in in_flight.extract_if(.., |packet| packet.arrival <= now) {
            peers[packet.receiver].learn(packet.player, packet.inputs);
        }
        for peer in &mut peers {
            peer.play_until(TICKS.min(now + 1))?;
        }
        if peers.iter().all(has_all_inputs) {
            break;
        }
    }

    let hashes = Vec::from_iter(peers.iter_mut().map(|peer| peer.world.hash()));
    for (index, (peer, hash)) in peers.iter_mut().zip(&hashes).enumerate() {
        let hits = peer.world.save().hits_taken;
        println!(
            "peer {index}: {} rollbacks, hits taken {hits:?}, hash {hash:016x}",
            peer.rollbacks
        );
    }
    if hashes.iter().any(|hash| *hash != hashes[0]) {
        return Err("the peers disagree".into());
    }
    println!("all agree");
    Ok(())
}
