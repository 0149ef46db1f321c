//! One machine. It guesses the inputs that have not come, and plays again from where it guessed wrong.

use std::collections::BTreeMap;

use sinew::Error;

use crate::world::{Input, Saved, World};

pub struct Peer {
    pub world: World,
    /// The tick that the world is about to play.
    pub tick: usize,
    pub rollbacks: usize,
    /// Each player's inputs from tick 0, as far as they are known.
    pub inputs: [Vec<Input>; 2],
    /// By tick, from the first that may be wrong: the world before it, and the inputs it was played with.
    played: BTreeMap<usize, (Saved, [Input; 2])>,
}

impl Peer {
    pub fn new() -> Result<Self, Error> {
        Ok(Self {
            world: World::new()?,
            tick: 0,
            rollbacks: 0,
            inputs: Default::default(),
            played: BTreeMap::new(),
        })
    }

    /// Starts from what another peer is [sure](Self::last_certain) of.
    pub fn join(tick: usize, saved: &Saved) -> Result<Self, Error> {
        let mut peer = Self::new()?;
        peer.world.restore(saved)?;
        peer.tick = tick;
        Ok(peer)
    }

    /// The latest tick that no guess has led to, and the world before it.
    pub fn last_certain(&mut self) -> (usize, Saved) {
        match self.played.first_key_value() {
            Some((&tick, (saved, _))) => (tick, saved.clone()),
            None => (self.tick, self.world.save()),
        }
    }

    /// Packets may come late, twice or out of order, so only a longer history is news.
    pub fn learn(&mut self, player: usize, inputs: Vec<Input>) {
        if inputs.len() > self.inputs[player].len() {
            self.inputs[player] = inputs;
        }
    }

    pub fn play_until(&mut self, end: usize) -> Result<(), Error> {
        let mut played = self.played.iter();
        if let Some((&tick, (saved, _))) =
            played.find(|&(&tick, (_, used))| *used != self.inputs_at(tick))
        {
            self.world.restore(saved)?;
            self.tick = tick;
            self.rollbacks += 1;
        }
        while self.tick < end {
            let inputs = self.inputs_at(self.tick);
            self.played.insert(self.tick, (self.world.save(), inputs));
            self.world.tick(inputs)?;
            self.tick += 1;
        }
        let known = self.inputs[0].len().min(self.inputs[1].len());
        self.played = self.played.split_off(&known);
        Ok(())
    }

    /// A player who has not been heard from is taken to hold what they last held.
    fn inputs_at(&self, tick: usize) -> [Input; 2] {
        self.inputs.each_ref().map(|inputs| {
            inputs
                .get(tick)
                .or(inputs.last())
                .copied()
                .unwrap_or_default()
        })
    }
}
