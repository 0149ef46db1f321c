//! What the peers must agree on: two fighters, and how a tick of their inputs moves them.

use std::hash::{DefaultHasher, Hash, Hasher};

use sinew::animator::EventKind;
use sinew::character::CharacterId;
use sinew::documents::GraphFile;
use sinew::glam::{Quat, Vec3};
use sinew::{CharacterDef, Characters, Error, Transform};

const TICK: f32 = 1.0 / 60.0;
/// From the attacker's hand to the other's chest, in metres.
const SWORD_REACH: f32 = 1.1;

/// What a player holds during one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Input {
    #[default]
    Stand,
    Walk,
    Run,
    Circle,
    Jump,
    Attack,
    Dodge,
}

/// The mannequin's graph, with a fighter's actions, sockets to tell hits by, and a free arm that swings.
const FIGHTER: &str = r#"{
    "sinew_graph": 2,
    "include": "mannequin.graph.json",
    "actions": {
        "slash": {"clip": "Slash", "layer": "actions", "windows": {"lunge": [0.067, 0.567], "hit": [0.433, 0.533]}},
        "dodge": {"clip": "Dodge", "layer": "actions", "inertial": true},
        "flinch": {"clip": "Hit", "layer": "flinch", "difference_from": "start"}
    },
    "rig": {
        "sockets": {"hand": "rightHand", "chest": "chest"},
        "springs": [{"joints": ["leftLowerArm", "leftHand"]}]
    }
}"#;

/// The start of a tick, as it is kept for a rollback and sent to a late peer.
#[derive(Clone, Hash, PartialEq)]
pub struct Saved {
    pub fighters: Vec<u8>,
    pub hits_taken: [u32; 2],
}

pub struct World {
    fighters: Characters,
    ids: [CharacterId; 2],
    hits_taken: [u32; 2],
}

impl World {
    /// Each peer loads its own character and graph.
    pub fn new() -> Result<Self, Error> {
        let file = GraphFile::load_with(FIGHTER, |_| {
            Ok(include_bytes!("../../assets/mannequin.graph.json").into())
        })?;
        let definition = CharacterDef::builder(sinew::import::mannequin())
            .file(&file)
            .build()?;
        let mut fighters = Characters::new();
        let ids = [-2.0, 2.0]
            .map(|z| fighters.spawn(&definition, Transform::from_translation(Vec3::Z * z)));
        Ok(Self {
            fighters,
            ids,
            hits_taken: [0; 2],
        })
    }

    pub fn tick(&mut self, inputs: [Input; 2]) -> Result<(), Error> {
        for (own, input) in inputs.into_iter().enumerate() {
            self.obey(own, input)?;
        }
        // The sockets decide the game, so every peer gives the same viewer, whatever its camera.
        self.fighters.update(TICK, Vec3::ZERO, |_| None);
        for own in 0..2 {
            let [attacker, target] = [own, 1 - own].map(|index| &self.fighters[self.ids[index]]);
            let strikes = attacker
                .animator()
                .events()
                .any(|event| event.kind == EventKind::WindowOpened && event.name == "hit");
            let reach = attacker
                .socket("hand")?
                .translation
                .distance(target.socket("chest")?.translation);
            if strikes && reach < SWORD_REACH {
                self.hits_taken[1 - own] += 1;
                self.fighters[self.ids[1 - own]]
                    .animator_mut()
                    .perform("flinch")?;
            }
        }
        Ok(())
    }

    pub fn save(&mut self) -> Saved {
        let mut fighters = Vec::new();
        self.fighters.save(&mut fighters);
        Saved {
            fighters,
            hits_taken: self.hits_taken,
        }
    }

    pub fn restore(&mut self, saved: &Saved) -> Result<(), Error> {
        self.hits_taken = saved.hits_taken;
        self.fighters.restore(&saved.fighters)
    }

    /// What is saved has the poses too.
    pub fn hash(&mut self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.save().hash(&mut hasher);
        hasher.finish()
    }

    fn obey(&mut self, own: usize, input: Input) -> Result<(), Error> {
        let other = self.fighters[self.ids[1 - own]].placement().translation;
        let fighter = &mut self.fighters[self.ids[own]];
        let mut placement = fighter.placement();
        // The standard library's `atan2` differs between platforms, and glam's functions need not.
        let way = (other - placement.translation).with_y(0.0);
        let facing = Quat::from_rotation_y(
            Vec3::Z
                .angle_between(way.normalize_or(Vec3::Z))
                .copysign(way.x),
        );
        placement.rotation = placement.rotation.rotate_towards(facing, 4.0 * TICK);
        fighter.set_placement(placement);
        let goal = Transform::new(other - facing * Vec3::Z, facing, Vec3::ONE);
        fighter.set_warp_target("lunge", (way.length() < 3.0).then_some(goal))?;

        let animator = fighter.animator_mut();
        animator.set_bool(
            "moving",
            matches!(input, Input::Walk | Input::Run) && way.length() > 1.2,
        )?;
        animator.set_float("speed", if input == Input::Run { 3.5 } else { 1.25 })?;
        animator.set_int("stance", (input == Input::Circle).into())?;
        animator.set_float("left", (input == Input::Circle).into())?;
        let is_free = animator.layer("actions")?.action().is_none();
        match input {
            Input::Jump if animator.state() != "jump" => animator.trigger("jump"),
            Input::Attack if is_free => animator.perform("slash"),
            Input::Dodge if is_free => animator.perform("dodge"),
            _ => Ok(()),
        }
    }
}
