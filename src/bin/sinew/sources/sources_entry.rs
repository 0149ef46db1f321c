//! What a character is built from, read from a document and written into one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sinew::documents::{
    EditEntry, FileEntry, ShortOr, SourcesEntry, TextureEntry, TextureRole, UpName,
};

use super::clip_edit::{ClipEdit, ClipEdits, ClipKey};
use super::paths::Paths;
use crate::inputs::added_clips::{Borrowing, Up};
use crate::inputs::corrections::{Corrections, RigKey};
use crate::inputs::input::Input;
use crate::inputs::repairs::{Assignment, Repairs};

/// By socket.
pub type Props = BTreeMap<String, PathBuf>;

#[derive(Clone, Default, PartialEq)]
pub struct Sources {
    /// Its bone maps for files of clips are in `bone_maps`.
    pub input: Input,
    pub bone_maps: BTreeMap<RigKey, PathBuf>,
    pub edits: ClipEdits,
    pub props: Props,
}

fn full(entry: &ShortOr<String, FileEntry>) -> FileEntry {
    entry.full(|path| {
        let mut own = FileEntry::new();
        own.file = Some(path.clone());
        own
    })
}

impl Sources {
    pub fn from_entry(entry: &SourcesEntry, document: &Path) -> Result<Self> {
        Self::read(entry, &Paths::new(document)).with_context(|| document.display().to_string())
    }

    /// With its bone maps.
    pub fn whole_input(&self) -> Input {
        let mut input = self.input.clone();
        for (key, map) in &self.bone_maps {
            match key {
                Some(file) => input.borrowing.set_clip_bone_map(file, map),
                None => input.borrowing.bone_map = Some(map.clone()),
            }
        }
        input
    }

    fn read(entry: &SourcesEntry, paths: &Paths<'_>) -> Result<Self> {
        let texture = |own: &TextureEntry| Assignment {
            material: own.material.clone(),
            role: own.role.unwrap_or(TextureRole::Color),
            image: paths.read(&own.image),
        };
        let mut borrowing = Borrowing {
            join_hands: entry.join_hands,
            exact_limbs: entry.exact_limbs,
            mirror: entry.mirror,
            bvh_scale: entry.bvh_scale,
            bvh_up: (entry.bvh_up).map(|up| if up == UpName::Z { Up::Z } else { Up::Y }),
            textures: entry.texture_folder.as_ref().map(|own| paths.read(own)),
            repairs: Repairs {
                textures: entry.textures.iter().map(texture).collect(),
                mend_weights: entry.mend_weights.clone(),
            },
            ..Borrowing::default()
        };
        let character = entry.character.as_ref().map_or_else(FileEntry::new, full);
        let file = character.file.as_ref().map(|own| paths.read(own));
        let mut rigs = vec![(None, character)];
        for (index, own) in entry.animations.iter().map(full).enumerate() {
            let place = format!("$.sources.animations[{index}]");
            let path = paths.read(
                own.file
                    .as_ref()
                    .with_context(|| format!(r#"{place}: it needs "file""#))?,
            );
            ensure!(
                !borrowing.animations.contains(&path),
                "{place}: that file is given twice"
            );
            borrowing.animations.push(path.clone());
            rigs.push((Some(path), own));
        }
        let mut sources = Self::default();
        for (
            key,
            FileEntry {
                bone_map,
                bones,
                offsets,
                ..
            },
        ) in rigs
        {
            sources
                .bone_maps
                .extend(bone_map.map(|own| (key.clone(), paths.read(&own))));
            let corrections = Some(Corrections { bones, offsets }).filter(|own| !own.is_empty());
            borrowing
                .corrections
                .extend(corrections.map(|own| (key, own)));
        }
        for (index, (key, own)) in keys(entry, paths).into_iter().zip(&entry.edits).enumerate() {
            let place = format!("$.sources.edits[{index}]");
            let is_known = key
                .file
                .as_ref()
                .is_none_or(|own| borrowing.animations.contains(own));
            ensure!(is_known, r#"{place}.file: it is none of "animations""#);
            let earlier = sources
                .edits
                .insert(key, ClipEdit::from_entry(own).context(place.clone())?);
            ensure!(
                earlier.is_none(),
                r#"{place}: that clip has an entry already; "copy": true makes another clip"#
            );
        }
        let props = entry.props.entries.iter();
        sources.props = props
            .map(|(socket, own)| (socket.clone(), paths.read(own)))
            .collect();
        sources.input = Input {
            scene: entry.scene.map(|own| own as usize),
            wear: entry.wear.iter().map(|own| paths.read(own)).collect(),
            file,
            borrowing,
        };
        Ok(sources)
    }

    /// For the file `document`. It has the notes, the order and the settings of the `earlier` entry, which was in the other file.
    pub fn entry(&self, document: &Path, (earlier, other): (&SourcesEntry, &Path)) -> SourcesEntry {
        let (before, moved) = (Paths::new(other), Paths::new(document));
        _ = Self::read(earlier, &before);
        let paths = if document.parent() == other.parent() {
            &before
        } else {
            &moved
        };
        let (input, borrowing) = (&self.input, &self.input.borrowing);
        let rig =
            |key: RigKey, file: Option<&PathBuf>, old: Option<&ShortOr<String, FileEntry>>| {
                let mut own = old.map_or_else(FileEntry::new, full);
                own.file = file.map(|own| paths.write(own));
                own.bone_map = self.bone_maps.get(&key).map(|own| paths.write(own));
                Corrections {
                    bones: own.bones,
                    offsets: own.offsets,
                } = borrowing.corrections.get(&key).cloned().unwrap_or_default();
                let short = own
                    .file
                    .clone()
                    .map(ShortOr::Short)
                    .filter(|short| full(short) == own);
                short
                    .filter(|_| !matches!(old, Some(ShortOr::Full(_))))
                    .unwrap_or(ShortOr::Full(own))
            };
        let source = |file: &PathBuf| {
            let is_own =
                |old: &&ShortOr<_, _>| full(old).file.is_some_and(|own| before.read(&own) == *file);
            rig(
                Some(file.clone()),
                Some(file),
                earlier.animations.iter().find(is_own),
            )
        };
        let texture = |own: &Assignment| {
            let is_own = |old: &&TextureEntry| {
                old.material == own.material && old.role.unwrap_or(TextureRole::Color) == own.role
            };
            let mut entry = TextureEntry::new(own.material.clone(), paths.write(&own.image));
            entry.role = Some(own.role).filter(|&role| role != TextureRole::Color);
            entry.note = earlier
                .textures
                .iter()
                .find(is_own)
                .and_then(|old| old.note.clone());
            entry
        };
        let mut entry = earlier.clone();
        let character = rig(None, input.file.as_ref(), earlier.character.as_ref());
        entry.character = Some(character).filter(|own| full(own) != FileEntry::new());
        entry.scene = input.scene.map(|own| own as u32);
        entry.wear = input.wear.iter().map(|own| paths.write(own)).collect();
        entry.animations = borrowing.animations.iter().map(source).collect();
        (entry.join_hands, entry.exact_limbs) = (borrowing.join_hands, borrowing.exact_limbs);
        (entry.mirror, entry.bvh_scale) = (borrowing.mirror, borrowing.bvh_scale);
        entry.bvh_up = (borrowing.bvh_up).map(|up| if up == Up::Z { UpName::Z } else { UpName::Y });
        entry.texture_folder = borrowing.textures.as_ref().map(|own| paths.write(own));
        entry.textures = borrowing.repairs.textures.iter().map(texture).collect();
        entry.mend_weights = borrowing.repairs.mend_weights.clone();
        entry.edits = self.edit_entries(
            keys(earlier, &before)
                .into_iter()
                .zip(&earlier.edits)
                .collect(),
            paths,
        );
        entry
            .props
            .entries
            .retain(|(socket, _)| self.props.contains_key(socket));
        for (socket, file) in &self.props {
            entry.props.insert(socket, paths.write(file));
        }
        entry.output = earlier
            .output
            .as_ref()
            .map(|own| paths.write(&before.read(own)));
        entry
    }

    /// A copy is known again by its name, or else by its number.
    fn edit_entries(
        &self,
        mut earlier: Vec<(ClipKey, &EditEntry)>,
        paths: &Paths<'_>,
    ) -> Vec<EditEntry> {
        for (key, old) in earlier.iter_mut().filter(|(key, _)| key.copy > 0) {
            let is_own = |(own, edit): &(&ClipKey, &ClipEdit)| {
                own.copy > 0 && Some(&edit.name) == old.name.as_ref()
            };
            key.copy = self
                .edits
                .iter()
                .find(is_own)
                .map_or(key.copy, |(own, _)| own.copy);
        }
        let mut entries = Vec::from_iter(self.edits.iter().map(|(key, edit)| {
            let place = earlier.iter().rposition(|(own, _)| own == key);
            let mut entry = place.map_or_else(
                || EditEntry::new(key.name.clone()),
                |at| earlier[at].1.clone(),
            );
            entry.file = key.file.as_ref().map(|own| paths.write(own));
            entry.namesakes = Some(key.namesakes as u32).filter(|&count| count > 0);
            entry.copy = key.copy > 0;
            edit.write_to(&mut entry);
            (place.unwrap_or(usize::MAX), entry)
        }));
        entries.sort_by_key(|&(place, _)| place);
        entries.into_iter().map(|(_, entry)| entry).collect()
    }
}

/// For each of its edits.
fn keys(entry: &SourcesEntry, paths: &Paths<'_>) -> Vec<ClipKey> {
    let mut copies = 0;
    let key = |own: &EditEntry| {
        copies += usize::from(own.copy);
        ClipKey {
            copy: if own.copy { copies } else { 0 },
            file: own.file.as_ref().map(|own| paths.read(own)),
            name: own.clip.clone(),
            namesakes: own.namesakes.unwrap_or(0) as usize,
        }
    };
    entry.edits.iter().map(key).collect()
}
