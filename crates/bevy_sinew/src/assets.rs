//! Characters and graph files as Bevy's assets.

use std::collections::HashMap;
use std::io;
use std::path::Path;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, AssetPath, LoadContext};
use bevy::prelude::*;
use bevy::tasks::IoTaskPool;
use sinew::documents;
use sinew::import::Loader;

/// A skeleton and its clips, from any file that Sinew reads. It is loaded without textures, since Bevy draws.
#[derive(Asset, TypePath, Clone, Debug, Deref)]
pub struct Character(pub sinew::Asset);

/// A graph file, with all that it includes. Its names are checked when it is built for a [`Character`].
#[derive(Asset, TypePath, Clone, Debug)]
pub struct GraphFile(
    /// One that cannot be read still loads, so that Bevy watches the files that it includes.
    pub(crate) Result<documents::GraphFile, sinew::Error>,
);

#[derive(TypePath)]
pub(crate) struct CharacterLoader;

#[derive(TypePath)]
pub(crate) struct GraphLoader;

impl AssetLoader for CharacterLoader {
    type Asset = Character;
    type Settings = ();
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<Character> {
        let loader = Loader::new().with_textures(false);
        let mut bytes = Vec::new();
        let mut others = HashMap::new();
        reader.read_to_end(&mut bytes).await?;
        for relative in loader.other_files(&bytes)? {
            if let Some(other) = read_beside(context, &relative).await {
                others.insert(relative, other);
            }
        }
        let import = loader.load_with(&bytes, |relative| {
            others
                .remove(relative)
                .ok_or(io::ErrorKind::NotFound.into())
        })?;
        for warning in import.warnings() {
            warn!("{}: {warning}", context.path());
        }
        Ok(Character(import.asset().clone()))
    }

    /// Any other file comes here by its handle's type. `.glb` and `.gltf` must stay with Bevy's loader, for their scenes.
    fn extensions(&self) -> &[&str] {
        &["sinew"]
    }
}

impl AssetLoader for GraphLoader {
    type Asset = GraphFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> io::Result<GraphFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        // Reading has to wait, so each try finds out one more file that is needed.
        let mut others: HashMap<String, Option<Vec<u8>>> = HashMap::new();
        loop {
            let mut needed = None;
            let file = documents::GraphFile::load_with(&bytes, |relative| {
                let known = others.get(relative);
                needed = known.is_none().then(|| relative.to_owned());
                known
                    .cloned()
                    .flatten()
                    .ok_or(io::ErrorKind::NotFound.into())
            });
            let Some(relative) = needed else {
                return Ok(GraphFile(file));
            };
            let other = read_beside(context, &relative).await;
            others.insert(relative, other);
        }
    }

    fn extensions(&self) -> &[&str] {
        &["graph.json"]
    }
}

async fn read_beside(context: &mut LoadContext<'_>, relative: &str) -> Option<Vec<u8>> {
    let path = context
        .path()
        .resolve_embed(&AssetPath::from_path(Path::new(relative)));
    if path.is_unapproved() {
        return None;
    }
    context.read_asset_bytes(path).await.ok()
}

/// Bevy reloads a file's scenes only if nothing holds the file itself, or if a `Gltf` does. So a [`Character`] would
/// keep its scene from following it.
pub(crate) fn reload_scenes(
    mut events: MessageReader<AssetEvent<Character>>,
    server: Res<AssetServer>,
) {
    for event in events.read() {
        if let AssetEvent::Modified { id } = *event
            && let Some(path) = server
                .get_path(id)
                .filter(|path| matches!(path.get_extension(), Some("glb" | "gltf")))
        {
            let server = server.clone();
            let path = path.into_owned();
            IoTaskPool::get()
                .spawn(async move { server.load_builder().load_untyped_async(path).await.ok() })
                .detach();
        }
    }
}
