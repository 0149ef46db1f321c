//! The whole file: its header, and its parts in order.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::bytes::{PLACE, Sink, Source};
use super::looks::{self, Budget};
use super::{clips, database, meshes, properties, rig};
use crate::asset::Asset;
use crate::clip::Clip;
use crate::error::{Error, require};
use crate::model::Model;
use crate::skeleton::Skeleton;

/// Its first byte is no text, and its line end shows a transfer that changed those.
pub(crate) const TAG: &[u8; 8] = b"\x89SINEW\r\n";
/// Version 2 added what follows the clips, and a third method of skinning.
const VERSION: u32 = 2;
/// The tag, and then the version, the body's length and its CRC-32.
const HEADER_BYTES: usize = TAG.len() + 12;

/// Why a header is refused.
pub(crate) enum Fault {
    Foreign,
    Newer(u32),
    Truncated,
    Damaged,
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let message = match fault {
            Fault::Foreign => "it is no .sinew file; make one with `sinew convert`".to_owned(),
            Fault::Newer(version) => {
                format!("its version is {version}, and this Sinew reads up to version {VERSION}")
            }
            Fault::Truncated => "it is truncated; copy it again".to_owned(),
            Fault::Damaged => {
                "it is damaged, since it does not match its hash; copy it again".to_owned()
            }
        };
        Self::invalid(PLACE, message)
    }
}

/// The bytes of a cooked file. Compressed clips stay as they are, and images as they came.
///
/// # Errors
/// If a clip is additive, a spring chain has a plane, the file would pass 4 GiB, or a [`Reader`] would
/// refuse what is in it, such as a number that is not finite.
pub fn to_bytes(asset: &Asset) -> Result<Vec<u8>, Error> {
    let model = &asset.model;
    require!(
        asset
            .springs
            .chains()
            .iter()
            .all(|chain| chain.plane.is_none()),
        "the springs",
        "a chain's plane cannot be stored; give it after loading"
    );
    let mut sink = Sink(vec![0; HEADER_BYTES]);
    sink.text(&asset.copyright);
    rig::write(&mut sink, asset);
    let materials = looks::write(&mut sink, model);
    meshes::write(&mut sink, model, &materials);
    clips::write(&mut sink, model)?;
    clips::write_additions(&mut sink, model);
    properties::write(&mut sink, &asset.properties);
    sink.list(&asset.graph, |sink, text| _ = sink.text(text));
    sink.list(&asset.database, database::write);
    rig::write_additions(&mut sink, asset);
    let (header, body) = sink.0.split_at_mut(HEADER_BYTES);
    let length = u32::try_from(body.len())
        .map_err(|_| Error::invalid(PLACE, "it would be larger than 4 GiB"))?;
    // What cannot be loaded must fail here, and not in the shipped game.
    Reader::new()
        .with_textures(false)
        .read_body((VERSION, body))?;
    let mut fields = Sink(TAG.to_vec());
    fields.plain([VERSION, length, crc32fast::hash(body)]);
    header.copy_from_slice(&fields.0);
    Ok(sink.0)
}

/// Loads a cooked file as a default [`Reader`] does.
///
/// # Errors
/// As for [`Reader::load`].
pub fn load(path: impl AsRef<Path>) -> Result<Asset, Error> {
    Reader::new().load(path)
}

/// Reads cooked files, and checks everything in them.
#[derive(Clone, Debug)]
pub struct Reader {
    most_bytes: u64,
    pub(crate) budget: Budget,
}

impl Default for Reader {
    fn default() -> Self {
        Self {
            most_bytes: 512 << 20,
            budget: Budget::default(),
        }
    }
}

impl Reader {
    /// Reads files of up to 512 MiB, with their textures.
    pub fn new() -> Self {
        Self::default()
    }

    /// Refuses larger files.
    #[must_use]
    pub fn with_most_bytes(self, most_bytes: u64) -> Self {
        Self { most_bytes, ..self }
    }

    /// With `false`, materials have no textures, and the feature `images` is not needed.
    #[must_use]
    pub fn with_textures(mut self, textures: bool) -> Self {
        self.budget.textures = textures;
        self
    }

    /// Loads a file.
    ///
    /// # Errors
    /// If it cannot be read, or as for [`read`](Self::read).
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Asset, Error> {
        self.read(&self.bytes_of(path.as_ref())?)
    }

    /// Reads a file's bytes.
    ///
    /// # Errors
    /// If they are foreign, damaged, of a newer version or past a limit, or have a texture that
    /// needs the feature `images`.
    pub fn read(&self, bytes: &[u8]) -> Result<Asset, Error> {
        self.check_length(bytes.len() as u64)?;
        self.read_body(Self::body(bytes)?)
    }

    /// Loads a file's clips for a character of the same rig, which another file holds.
    ///
    /// # Errors
    /// As for [`load`](Self::load) and [`read_clips`](Self::read_clips).
    pub fn load_clips(
        &self,
        path: impl AsRef<Path>,
        skeleton: &Skeleton,
    ) -> Result<Vec<Clip>, Error> {
        self.read_clips(&self.bytes_of(path.as_ref())?, skeleton)
    }

    /// As [`load_clips`](Self::load_clips), from bytes.
    ///
    /// # Errors
    /// As for [`read`](Self::read), or if the file's nodes are not those of `skeleton`.
    pub fn read_clips(&self, bytes: &[u8], skeleton: &Skeleton) -> Result<Vec<Clip>, Error> {
        let model = self.clone().with_textures(false).read(bytes)?.model;
        let own = model.skeleton();
        let is_alike = own.fits(skeleton)
            && own
                .depth_first()
                .all(|node| own.name(node) == skeleton.name(node));
        require!(
            is_alike,
            PLACE,
            "its clips are for another rig; retarget them, or convert them with this character"
        );
        model
            .clips()
            .iter()
            .map(|clip| clip.rebased(skeleton))
            .collect()
    }

    fn bytes_of(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let unreadable =
            |error| Error::invalid(PLACE, format_args!("{path:?} cannot be read: {error}"));
        let metadata = path.metadata().map_err(unreadable)?;
        require!(metadata.is_file(), PLACE, "{path:?} is not a regular file");
        self.check_length(metadata.len())?;
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        File::open(path)
            .and_then(|file| file.take(metadata.len()).read_to_end(&mut bytes))
            .map_err(unreadable)?;
        Ok(bytes)
    }

    fn check_length(&self, length: u64) -> Result<(), Error> {
        require!(
            length <= self.most_bytes,
            PLACE,
            "it has {length} bytes, past the limit of {}",
            self.most_bytes
        );
        Ok(())
    }

    /// With its version.
    pub(crate) fn body(bytes: &[u8]) -> Result<(u32, &[u8]), Fault> {
        let mut source = Source(bytes.strip_prefix(TAG).ok_or(Fault::Foreign)?);
        let [version, length, hash]: [u32; 3] = source.plain().map_err(|_| Fault::Truncated)?;
        if !(1..=VERSION).contains(&version) {
            Err(Fault::Newer(version))
        } else if source.0.len() < length as usize {
            Err(Fault::Truncated)
        } else if source.0.len() > length as usize || crc32fast::hash(source.0) != hash {
            Err(Fault::Damaged)
        } else {
            Ok((version, source.0))
        }
    }

    pub(crate) fn read_body(&self, (version, body): (u32, &[u8])) -> Result<Asset, Error> {
        let source = &mut Source(body);
        let copyright = source.text()?.to_owned();
        let (mut asset, skins) = rig::read(source)?;
        let skeleton = &asset.model.skeleton().clone();
        let materials = looks::read(source, &self.budget)?;
        let parts = meshes::read(source, &materials)?;
        let mut clips = clips::read(source, skeleton)?;
        let (mut properties, mut graph, mut database) = (Vec::new(), None, None);
        if version >= 2 {
            clips = clips::read_additions(source, clips)?;
            properties = properties::read(source, skeleton.node_count())?;
            graph = source.optional(Source::text)?.map(Into::into);
            database = source.optional(database::read)?;
            asset = rig::read_additions(source, asset)?;
        }
        let model = Model::new(skeleton, skins, parts)?.with_clips(clips)?;
        require!(source.0.is_empty(), PLACE, "it has bytes after its end");
        Ok(Asset {
            model,
            copyright,
            properties,
            graph,
            database,
            ..asset
        })
    }
}
