//! Writes ASCII FBX files, in metres with y up.

use std::fmt::{Display, Write};

use sinew::import::Import;

const TICKS_PER_SECOND: f64 = 46_186_158_000.0;
/// A key's interpolation.
pub const STEP: u32 = 2;
pub const LINEAR: u32 = 4;
pub const CUBIC: u32 = 8 | 0x400;

pub struct Scene {
    pub application: &'static str,
    pub rate: f64,
    objects: String,
    connections: String,
    count: usize,
}

pub fn array<T: Display>(name: &str, items: impl IntoIterator<Item = T>) -> String {
    let items = Vec::from_iter(items.into_iter().map(|item| item.to_string()));
    format!("{name}: *{} {{\n a: {}\n}}\n", items.len(), items.join(","))
}

/// Each is a name, a type and values, with a `U` before the name of a user's own.
pub fn properties(all: &[(&str, &str, &str)]) -> String {
    let line = |&(name, kind, values): &(&str, &str, &str)| match name.strip_prefix("U ") {
        Some(name) => format!(" P: \"{name}\", \"{kind}\", \"\", \"A+U\",{values}\n"),
        None => format!(" P: \"{name}\", \"{kind}\", \"\", \"A\",{values}\n"),
    };
    format!(
        "Properties70: {{\n{}}}\n",
        String::from_iter(all.iter().map(line))
    )
}

fn ticks(seconds: f64) -> i64 {
    (seconds * TICKS_PER_SECOND).round() as i64
}

pub fn translation(x: f32, y: f32, z: f32) -> [f32; 16] {
    sinew::glam::Mat4::from_translation([x, y, z].into()).to_cols_array()
}

impl Scene {
    pub fn new() -> Self {
        Self {
            application: "a test",
            rate: 24.0,
            objects: String::new(),
            connections: String::new(),
            count: 0,
        }
    }

    /// Connected to `owner`, which is 0 for the scene, and to its `property` unless that is empty.
    pub fn add(
        &mut self,
        (class, name, kind): (&str, &str, &str),
        body: &str,
        (owner, property): (usize, &str),
    ) -> usize {
        self.count += 1;
        let id = self.count;
        writeln!(
            self.objects,
            "{class}: {id}, \"{class}::{name}\", \"{kind}\" {{\n{body}}}"
        )
        .unwrap();
        if class != "AnimationStack" {
            self.connect(id, (owner, property));
        }
        id
    }

    pub fn connect(&mut self, id: usize, (owner, property): (usize, &str)) {
        match property {
            "" => writeln!(self.connections, " C: \"OO\",{id},{owner}"),
            _ => writeln!(self.connections, " C: \"OP\",{id},{owner}, \"{property}\""),
        }
        .unwrap();
    }

    pub fn node(&mut self, name: &str, parent: usize, own: &[(&str, &str, &str)]) -> usize {
        self.add(("Model", name, "Null"), &properties(own), (parent, ""))
    }

    /// A triangle with a corner on each axis.
    pub fn mesh(&mut self, node: usize, layers: &str) -> usize {
        let body = array("Vertices", [1, 0, 0, 0, 1, 0, 0, 0, 1])
            + &array("PolygonVertexIndex", [0, 1, -3]);
        self.add(("Geometry", "", "Mesh"), &(body + layers), (node, ""))
    }

    /// Each joint has this weight on every vertex, and was bound at this place.
    pub fn skin(&mut self, mesh: usize, method: &str, joints: &[(usize, f32, [f32; 3])]) {
        let skin = self.add(
            ("Deformer", "", "Skin"),
            &format!("SkinningType: \"{method}\"\n"),
            (mesh, ""),
        );
        for &(joint, weight, [x, y, z]) in joints {
            let body = array("Indexes", 0..3)
                + &array("Weights", [weight; 3])
                + &array("Transform", translation(-x, -y, -z))
                + &array("TransformLink", translation(x, y, z));
            let cluster = self.add(("Deformer", "", "Cluster"), &body, (skin, ""));
            self.connect(joint, (cluster, ""));
        }
    }

    /// A channel whose shapes move the first vertex by so much along z, each at its percentage.
    pub fn morph(&mut self, mesh: usize, name: &str, shapes: &[(f32, f32)]) -> usize {
        let deformer = self.add(("Deformer", "face", "BlendShape"), "", (mesh, ""));
        let weights = array("FullWeights", shapes.iter().map(|shape| shape.0));
        let channel = self.add(
            ("Deformer", name, "BlendShapeChannel"),
            &weights,
            (deformer, ""),
        );
        for &(_, shift) in shapes {
            let body = array("Indexes", [0]) + &array("Vertices", [0.0, 0.0, shift]);
            self.add(("Geometry", "shape", "Shape"), &body, (channel, ""));
        }
        channel
    }

    /// Gives the take and its first layer.
    pub fn take(&mut self, span: Option<[f64; 2]>) -> (usize, usize) {
        let span = span.map(|ends| ends.map(|end| ticks(end).to_string()));
        let span = span.map(|[start, end]| {
            properties(&[
                ("LocalStart", "KTime", &start),
                ("LocalStop", "KTime", &end),
            ])
        });
        let take = self.add(
            ("AnimationStack", "take", ""),
            &span.unwrap_or_default(),
            (0, ""),
        );
        (take, self.layer(take, &[]))
    }

    pub fn layer(&mut self, take: usize, own: &[(&str, &str, &str)]) -> usize {
        self.add(("AnimationLayer", "", ""), &properties(own), (take, ""))
    }

    /// `target` is an object, its property, and `X`, `Y`, `Z` or again the property. Gives the curve.
    pub fn key(
        &mut self,
        layer: usize,
        target: (usize, &str, &str),
        interpolation: u32,
        keys: &[(f64, f64)],
    ) -> usize {
        self.key_with(layer, target, interpolation, keys, "")
    }

    pub fn key_with(
        &mut self,
        layer: usize,
        (object, property, part): (usize, &str, &str),
        interpolation: u32,
        keys: &[(f64, f64)],
        more: &str,
    ) -> usize {
        let value = self.add(("AnimationCurveNode", "", ""), "", (object, property));
        self.connect(value, (layer, ""));
        let body = array("KeyTime", keys.iter().map(|key| ticks(key.0)))
            + &array("KeyValueFloat", keys.iter().map(|key| key.1))
            + &array("KeyAttrFlags", [interpolation])
            + &array("KeyAttrDataFloat", [0, 0, 218_434_821, 0])
            + &array("KeyAttrRefCount", [keys.len()]);
        self.add(
            ("AnimationCurve", "", ""),
            &(body + more),
            (value, &format!("d|{part}")),
        )
    }

    pub fn text(&self) -> String {
        let Self {
            objects,
            connections,
            ..
        } = self;
        let saver = properties(&[(
            "LastSaved|ApplicationName",
            "KString",
            &format!("{:?}", self.application),
        )]);
        let settings = properties(&[
            ("UnitScaleFactor", "double", "100"),
            ("TimeMode", "enum", "14"),
            ("CustomFrameRate", "double", &self.rate.to_string()),
        ]);
        format!(
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {{\n FBXVersion: 7400\n SceneInfo: \"SceneInfo::GlobalInfo\", \"UserData\" {{\n{saver}}}\n}}\n\
             GlobalSettings: {{\n{settings}}}\nObjects: {{\n{objects}}}\nConnections: {{\n{connections}}}\n"
        )
    }

    #[track_caller]
    pub fn load(&self) -> Import {
        crate::load(self.text()).unwrap()
    }
}
