//! From assets to an animator, and again when they change.

use std::collections::{HashMap, HashSet};

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use sinew::{Graph, Skeleton};

use crate::{Animator, Character, GraphFile, Pose};

/// The seconds in which a reload's change of pose dies away.
const RELOAD_FADE: f32 = 0.2;

/// Gives its entity an [`Animator`] and a [`Pose`] once the files have loaded, and keeps them up with changes to
/// the files or to this component. A graph that does not build is logged, and the last good one plays on.
#[derive(Component, Clone, Debug)]
pub struct Animated {
    character: Handle<Character>,
    graph: Option<Handle<GraphFile>>,
}

impl Animated {
    /// With a state for each clip, as [`Graph::from_clips`] makes them.
    pub fn new(character: Handle<Character>) -> Self {
        Self {
            character,
            graph: None,
        }
    }

    /// With a graph file's states instead.
    #[must_use]
    pub fn with_graph(self, graph: Handle<GraphFile>) -> Self {
        Self {
            graph: Some(graph),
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
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Sources {
    character: AssetId<Character>,
    graph: Option<AssetId<GraphFile>>,
}

/// Each is built once for all who play it. None stands for one that does not build.
#[derive(Resource, Default)]
pub(crate) struct Graphs(HashMap<Sources, Option<Built>>);

/// A character changes a frame before that is heard of, so the graph keeps the skeleton that it is for.
struct Built {
    graph: Graph,
    skeleton: Skeleton,
}

/// Its animator has yet to get the graph that its [`Animated`] names.
#[derive(Component)]
#[component(storage = "SparseSet")]
pub(crate) struct Outdated;

pub(crate) fn note_changes(
    mut commands: Commands,
    mut character_events: MessageReader<AssetEvent<Character>>,
    mut graph_events: MessageReader<AssetEvent<GraphFile>>,
    mut graphs: ResMut<Graphs>,
    all: Query<(Entity, Ref<Animated>), Allow<Disabled>>,
) {
    let characters: HashSet<_> = character_events.read().filter_map(replaced).collect();
    let files: HashSet<_> = graph_events.read().filter_map(replaced).collect();
    let is_stale = |sources: Sources| {
        characters.contains(&sources.character)
            || sources.graph.is_some_and(|file| files.contains(&file))
    };
    graphs.0.retain(|&sources, _| !is_stale(sources));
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
    mut graphs: ResMut<Graphs>,
    outdated: Query<(Entity, &Animated, Option<&mut Animator>), With<Outdated>>,
) {
    for (entity, animated, animator) in outdated {
        let file = animated.graph.as_ref().map(|handle| files.get(handle));
        let (Some(character), None | Some(Some(_))) = (characters.get(&animated.character), file)
        else {
            continue;
        };
        let mut entity = commands.entity(entity);
        entity.try_remove::<Outdated>();
        let Some(Built { graph, skeleton }) =
            graphs.0.entry(animated.sources()).or_insert_with(|| {
                Some(Built {
                    graph: build(animated, character, file.flatten())?,
                    skeleton: character.model().skeleton().clone(),
                })
            })
        else {
            continue;
        };
        // Another character's graph cannot take over, and starts afresh. Removing first lets `Added` tell the game.
        if animator.is_none_or(|mut animator| animator.switch_graph(graph, RELOAD_FADE).is_err()) {
            entity
                .try_remove::<Animator>()
                .try_insert(Animator(sinew::Animator::new(graph)));
        }
        entity
            .try_remove::<Pose>()
            .try_insert(Pose(sinew::Pose::new(skeleton)));
    }
}

fn build(animated: &Animated, character: &Character, file: Option<&GraphFile>) -> Option<Graph> {
    let Some(GraphFile(json)) = file else {
        return Some(Graph::from_clips(character.model()));
    };
    let paths = [
        animated.graph().and_then(Handle::path),
        animated.character.path(),
    ];
    let [graph_path, character_path] =
        paths.map(|path| path.map(ToString::to_string).unwrap_or_default());
    let path = format!("{graph_path}, for {character_path}");
    let graph = Graph::from_json(character.model(), json)
        .inspect_err(|error| error!("{path}: {error}"))
        .ok()?;
    for warning in graph.warnings() {
        warn!("{path}: {warning}");
    }
    Some(graph)
}
