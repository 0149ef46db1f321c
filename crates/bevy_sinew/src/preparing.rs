//! From assets to an animator, and again when they change.

use std::collections::{HashMap, HashSet};

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use sinew::CharacterDef;
use sinew::character::CharacterBuilder;

use crate::{Animator, Character, GraphFile, Pose, Rig};

/// The seconds in which a reload's change of pose dies away.
const RELOAD_FADE: f32 = 0.2;

/// Gives its entity an [`Animator`], a [`Rig`] and a [`Pose`] once the files have loaded, and keeps them up with changes to
/// the files or to this component. A graph that does not build is logged, and the last good one plays on.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Clone, Debug)]
pub struct Animated {
    character: Handle<Character>,
    graph: Option<Handle<GraphFile>>,
    #[reflect(ignore, clone)]
    set_up: Option<fn(CharacterBuilder) -> CharacterBuilder>,
}

impl Animated {
    /// With the graph that a `.sinew` holds, or else with a state for each clip.
    pub fn new(character: Handle<Character>) -> Self {
        Self {
            character,
            graph: None,
            set_up: None,
        }
    }

    /// With a graph file's states and rig instead.
    #[must_use]
    pub fn with_graph(self, graph: Handle<GraphFile>) -> Self {
        Self {
            graph: Some(graph),
            ..self
        }
    }

    /// Adds to its rig in code, as `|rig| rig.feet().look_at(1.2)` does.
    #[must_use]
    pub fn with_set_up(self, set_up: fn(CharacterBuilder) -> CharacterBuilder) -> Self {
        Self {
            set_up: Some(set_up),
            ..self
        }
    }

    /// Whose clips it plays.
    pub fn character(&self) -> &Handle<Character> {
        &self.character
    }

    /// The graph file, if it has one.
    pub fn graph(&self) -> Option<&Handle<GraphFile>> {
        self.graph.as_ref()
    }

    fn sources(&self) -> Sources {
        Sources {
            character: self.character.id(),
            graph: self.graph.as_ref().map(Handle::id),
            set_up: self.set_up.map(|function| function as usize),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sources {
    character: AssetId<Character>,
    graph: Option<AssetId<GraphFile>>,
    set_up: Option<usize>,
}

/// Each is built once for all who play it. None stands for one that does not build.
#[derive(Resource, Default)]
pub(crate) struct Definitions(HashMap<Sources, Option<CharacterDef>>);

/// Its animator has yet to get the graph that its [`Animated`] names.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(crate) struct Outdated;

pub(crate) fn note_changes(
    mut commands: Commands,
    mut character_events: MessageReader<AssetEvent<Character>>,
    mut graph_events: MessageReader<AssetEvent<GraphFile>>,
    mut definitions: ResMut<Definitions>,
    all: Query<(Entity, Ref<Animated>), Allow<Disabled>>,
) {
    let characters: HashSet<_> = character_events.read().filter_map(replaced).collect();
    let files: HashSet<_> = graph_events.read().filter_map(replaced).collect();
    let is_stale = |sources: Sources| {
        characters.contains(&sources.character)
            || sources.graph.is_some_and(|file| files.contains(&file))
    };
    definitions.0.retain(|&sources, _| !is_stale(sources));
    for (entity, animated) in all {
        if animated.is_changed() || is_stale(animated.sources()) {
            commands.entity(entity).try_insert(Outdated);
        }
    }
}

fn replaced<A: Asset>(event: &AssetEvent<A>) -> Option<AssetId<A>> {
    match *event {
        AssetEvent::Modified { id } | AssetEvent::Removed { id } => Some(id),
        _ => None,
    }
}

pub(crate) fn start_animators(
    mut commands: Commands,
    characters: Res<Assets<Character>>,
    files: Res<Assets<GraphFile>>,
    mut definitions: ResMut<Definitions>,
    outdated: Query<(Entity, &Animated, Option<&mut Animator>, Option<&mut Rig>), With<Outdated>>,
) {
    for (entity, animated, animator, rig) in outdated {
        let file = animated.graph.as_ref().map(|handle| files.get(handle));
        let (Some(character), None | Some(Some(_))) = (characters.get(&animated.character), file)
        else {
            continue;
        };
        let mut entity = commands.entity(entity);
        entity.try_remove::<Outdated>();
        let built = definitions.0.entry(animated.sources());
        let Some(definition) = built.or_insert_with(|| build(animated, character, file.flatten()))
        else {
            continue;
        };
        let (has_rig, mut new_rig) = (rig.is_some(), Rig::new(definition));
        let goes_on = animator.is_some_and(|mut animator| {
            let rig = rig.map_or(&mut new_rig, Mut::into_inner);
            rig.with(&mut animator, |character| {
                character.redefine(definition, RELOAD_FADE)
            })
            .is_ok()
        });
        // Another character's graph cannot take over, and starts afresh. Removing first lets `Added` tell the game.
        if !goes_on {
            let mut animator = sinew::Animator::new(definition.graph());
            animator.set_seed(entity.id().to_bits());
            entity
                .try_remove::<(Animator, Rig)>()
                .try_insert(Animator(animator));
        }
        if !(goes_on && has_rig) {
            entity.try_insert(new_rig);
        }
        entity
            .try_remove::<Pose>()
            .try_insert(Pose(sinew::Pose::new(definition.model().skeleton())));
    }
}

fn build(
    animated: &Animated,
    character: &Character,
    file: Option<&GraphFile>,
) -> Option<CharacterDef> {
    let paths = [
        animated.graph().and_then(Handle::path),
        animated.character.path(),
    ];
    let path = Vec::from_iter(paths.into_iter().flatten().map(ToString::to_string)).join(", for ");
    // Bevy has spawned the file's own nodes.
    let builder = CharacterDef::builder_as_stored(character.0.clone());
    let builder = match file {
        Some(GraphFile(file)) => file
            .as_ref()
            .map(|file| builder.file(file))
            .map_err(Clone::clone),
        None => Ok(builder),
    };
    let built = builder
        .map(animated.set_up.unwrap_or(|builder| builder))
        .and_then(CharacterBuilder::build);
    let definition = built.inspect_err(|error| error!("{path}: {error}")).ok()?;
    for warning in definition.graph().warnings() {
        warn!("{path}: {warning}");
    }
    Some(definition)
}
