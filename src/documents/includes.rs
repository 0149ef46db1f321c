//! Graph files that include others: reading them all, and laying one over another.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::Path;
use std::rc::Rc;

use super::forms::{Named, NodeEntry, ShortOr};
use super::graph::{GraphFile, KIND, LayerEntry, ParameterEntry, ParameterType};
use super::kind::{MOST_BYTES, read_start};
use super::motion::{MotionEntry, MotionSettings, RootMotionEntry};
use super::rig::RigEntry;
use crate::error::{Error, Origin, find_name};

const DEEPEST: usize = 8;
/// Of the files that are read, and of the times that any is included.
const MOST_INCLUDES: usize = 256;

impl GraphFile {
    /// Reads a file, and into [`included`](Self::included) all that it includes, so that the result stands alone.
    ///
    /// # Errors
    /// If a file cannot be read or includes itself, or as for [`from_json`](Self::from_json).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let mut files = vec![path.to_owned()];
        let file = Self::load_with(KIND.read(path)?, |relative| {
            let other = path.with_file_name(relative);
            if !other.metadata()?.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            files.push(other.clone());
            read_start(&other)
        })?;
        Ok(Self { files, ..file })
    }

    /// As [`load`](Self::load), from an archive or an engine's assets. `read` gives a file that is included, by its path from
    /// the folder of the first, with `/` between the parts.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn load_with(
        json: impl AsRef<[u8]>,
        mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Error> {
        let mut loading = Loading {
            read: &mut read,
            open: Vec::new(),
            count: 0,
            bytes: 0,
        };
        loading.load(json.as_ref(), "", &Origin::root())
    }

    /// Each path that it includes, with its origin.
    fn includes(&self, origin: &Origin) -> Vec<(String, Origin)> {
        let mut motions = Vec::new();
        for (index, layer) in self.layers.iter().enumerate() {
            layer.motion.list_includes(
                origin.key("layers").index(index).key("motion"),
                &mut motions,
            );
        }
        for (_, action, origin) in self.actions.sorted(&origin.key("actions")) {
            action.list_includes(origin, &mut motions);
        }
        let all = motions
            .into_iter()
            .map(|(own, origin)| (&own.include, origin))
            .chain([(&self.include, origin.clone())]);
        all.filter_map(|(path, origin)| Some((path.clone()?, origin.key("include"))))
            .collect()
    }
}

struct Loading<'a> {
    read: &'a mut dyn FnMut(&str) -> io::Result<Vec<u8>>,
    /// The paths of those that are being read, the outermost first.
    open: Vec<String>,
    count: usize,
    bytes: usize,
}

impl Loading<'_> {
    fn load(&mut self, json: &[u8], path: &str, origin: &Origin) -> Result<GraphFile, Error> {
        let mut file: GraphFile = KIND.parse(json, origin)?;
        self.count += 1;
        self.bytes += json.len();
        self.open.push(path.to_owned());
        self.complete(&mut file, path, origin)?;
        self.open.pop();
        Ok(file)
    }

    fn complete(&mut self, file: &mut GraphFile, path: &str, origin: &Origin) -> Result<(), Error> {
        for (name, inner) in &mut file.included.entries {
            self.complete(inner, path, &origin.key("included").key(name))?;
        }
        for (name, place) in file.includes(origin) {
            if file.included.get(&name).is_none() {
                let other = self
                    .checked_path(path, &name)
                    .map_err(|reason| place.fault(reason))?;
                let json = (self.read)(&other).map_err(|error| {
                    place.fault(format_args!("{other:?} cannot be read: {error}"))
                })?;
                let root = origin.key("included").key(&name);
                let inner = self
                    .load(&json, &other, &root)
                    .map_err(|error| root.locate(error))?;
                file.included.entries.push((name, inner));
            }
        }
        Ok(())
    }

    /// Of the file that the one at `path` includes as `name`.
    fn checked_path(&self, path: &str, name: &str) -> Result<String, String> {
        if name.starts_with(['/', '\\']) || name.contains(':') {
            return Err("the path must be relative to this file".to_owned());
        }
        let mut parts = Vec::from_iter(path.split('/'));
        parts.pop();
        for part in name.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
                part => parts.push(part),
            }
        }
        let other = parts.join("/");
        if self.open.contains(&other) {
            Err(format!("{name:?} includes itself"))
        } else if self.open.len() > DEEPEST || self.count > MOST_INCLUDES || self.bytes > MOST_BYTES
        {
            Err(format!(
                "files may include others {DEEPEST} deep, and {MOST_INCLUDES} of {} MiB in all",
                MOST_BYTES >> 20
            ))
        } else {
            Ok(other)
        }
    }
}

/// A file as it is included in one place.
pub(crate) struct Scope<'a> {
    file: &'a GraphFile,
    origin: Origin,
    /// Those that apply here, the outermost first.
    aliases: Vec<Rc<Aliases<'a>>>,
    depth: usize,
    shared: Rc<Shared<'a>>,
}

#[derive(Default)]
struct Shared<'a> {
    includes: Cell<usize>,
    /// Those that the outermost file gives.
    checked: RefCell<Vec<Rc<Aliases<'a>>>>,
}

struct Aliases<'a> {
    clips: &'a Named<String>,
    origin: Origin,
    /// The names that have been looked up.
    asked: RefCell<HashSet<&'a str>>,
}

/// An entry, and where it was written.
pub(crate) struct Located<'a, T> {
    pub entry: &'a T,
    pub origin: Origin,
    pub scope: Rc<Scope<'a>>,
}

/// What a file has, over what it includes as a whole.
#[derive(Default)]
pub(crate) struct Merged<'a> {
    pub parameters: BTreeMap<&'a str, Located<'a, ShortOr<ParameterType, ParameterEntry>>>,
    pub root_motion: Option<Located<'a, ShortOr<NodeEntry, RootMotionEntry>>>,
    pub layers: Vec<Located<'a, LayerEntry>>,
    pub actions: BTreeMap<&'a str, Located<'a, MotionEntry>>,
    /// The innermost first.
    pub rigs: Vec<Located<'a, RigEntry>>,
}

impl<'a> Scope<'a> {
    pub fn of(file: &'a GraphFile) -> Rc<Self> {
        let mut scope = Self {
            file,
            origin: Origin::root(),
            aliases: Vec::new(),
            depth: 0,
            shared: Rc::default(),
        };
        scope
            .aliases
            .push(scope.aliases_for(&file.clips, &scope.origin));
        Rc::new(scope)
    }

    /// The name of the model's clip that a name stands for here, and the alias that says so. An outer file's word goes before
    /// an inner one's.
    pub fn clip(&self, mut name: &'a str) -> (&'a str, Option<Origin>) {
        let (mut around, mut alias) = (&self.aliases[..], None);
        loop {
            around
                .iter()
                .for_each(|own| _ = own.asked.borrow_mut().insert(name));
            let found = around
                .iter()
                .enumerate()
                .find_map(|(index, own)| Some((index, own.clips.get(name)?)));
            let Some((index, meant)) = found else {
                return (name, alias);
            };
            alias = Some(around[index].origin.key(name));
            (name, around) = (meant, &around[..index]);
        }
    }

    /// Whether another file includes it, and so may name its clips.
    pub fn is_included(&self) -> bool {
        self.depth > 0
    }

    /// Once all is read. An alias that nothing uses is a slip, which would leave another clip playing.
    pub fn check_aliases(&self) -> Result<(), Error> {
        for aliases in self.shared.checked.take() {
            let mut asked = Vec::from_iter(aliases.asked.take());
            asked.sort_unstable();
            for (name, _, origin) in aliases.clips.sorted(&aliases.origin) {
                find_name("clip of the graph", name, asked.iter().copied())
                    .map_err(|error| origin.locate(error))?;
            }
        }
        Ok(())
    }

    pub fn merged(self: &Rc<Self>) -> Result<Merged<'a>, Error> {
        let (file, origin) = (self.file, &self.origin);
        KIND.check_version(file.sinew_graph.into(), origin)?;
        let base = file
            .include
            .as_ref()
            .map(|name| self.inner(name, None, origin)?.merged());
        let mut all = base.transpose()?.unwrap_or_default();
        for (name, entry, origin) in file.parameters.sorted(&origin.key("parameters")) {
            all.parameters.insert(name, self.locate(entry, origin));
        }
        let root_motion = file
            .root_motion
            .as_ref()
            .map(|entry| self.locate(entry, origin.key("root_motion")));
        all.root_motion = root_motion.or(all.root_motion);
        let mut inherited = Vec::from_iter(all.layers.iter().map(|layer| Some(&layer.entry.name)));
        for (index, layer) in file.layers.iter().enumerate() {
            let located = self.locate(layer, origin.key("layers").index(index));
            match inherited
                .iter_mut()
                .position(|name| name.take_if(|name| **name == layer.name).is_some())
            {
                Some(place) => all.layers[place] = located,
                None => {
                    let twin = inherited
                        .iter()
                        .flatten()
                        .find(|name| name.to_lowercase() == layer.name.to_lowercase());
                    if let Some(twin) = twin {
                        return Err(located.origin.key("name").fault(format_args!(
                            "only its letter case tells it from the included layer {twin:?}; spell it so to replace that, or give it another name"
                        )));
                    }
                    all.layers.push(located);
                }
            }
        }
        for (name, entry, origin) in file.actions.sorted(&origin.key("actions")) {
            if *entry == MotionEntry::Nothing && file.include.is_some() {
                find_name("included action", name, all.actions.keys().copied())
                    .map_err(|error| origin.locate(error))?;
                all.actions.remove(name);
            } else {
                all.actions.insert(name, self.locate(entry, origin));
            }
        }
        all.rigs.extend(
            file.rig
                .as_ref()
                .map(|rig| self.locate(rig, origin.key("rig"))),
        );
        Ok(all)
    }

    /// The file that a motion includes, which has one layer.
    pub fn included_by(
        &self,
        name: &str,
        motion: &'a MotionSettings,
        origin: &Origin,
    ) -> Result<Merged<'a>, Error> {
        let merged = self.inner(name, Some(&motion.clips), origin)?.merged()?;
        match merged.layers.len() {
            1 => Ok(merged),
            count => Err(origin.key("include").fault(format_args!(
                "a file that a motion includes must have one layer, and this has {count}"
            ))),
        }
    }

    fn inner(
        &self,
        name: &str,
        clips: Option<&'a Named<String>>,
        origin: &Origin,
    ) -> Result<Rc<Self>, Error> {
        let fault = |reason: &str| origin.key("include").fault(reason);
        let file = self.file.included.get(name);
        let file = file.ok_or_else(|| fault(r#"it is not under "included", and only `GraphFile::load` and `load_with` read other files"#))?;
        self.shared.includes.update(|count| count + 1);
        if self.depth > DEEPEST || self.shared.includes.get() > MOST_INCLUDES {
            return Err(fault(&format!(
                "files may include others {DEEPEST} deep, and {MOST_INCLUDES} times in all"
            )));
        }
        let mut inner = Self {
            file,
            origin: self.origin.key("included").key(name),
            aliases: self.aliases.clone(),
            depth: self.depth + 1,
            shared: self.shared.clone(),
        };
        inner
            .aliases
            .extend(clips.map(|clips| self.aliases_for(clips, origin)));
        inner
            .aliases
            .push(inner.aliases_for(&file.clips, &inner.origin));
        Ok(Rc::new(inner))
    }

    fn aliases_for(&self, clips: &'a Named<String>, owner: &Origin) -> Rc<Aliases<'a>> {
        let aliases = Rc::new(Aliases {
            clips,
            origin: owner.key("clips"),
            asked: RefCell::default(),
        });
        self.shared
            .checked
            .borrow_mut()
            .extend((self.depth == 0).then(|| aliases.clone()));
        aliases
    }

    fn locate<T>(self: &Rc<Self>, entry: &'a T, origin: Origin) -> Located<'a, T> {
        Located {
            entry,
            origin,
            scope: self.clone(),
        }
    }
}
