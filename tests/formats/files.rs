//! BVH and FBX files, written as text.

use std::fmt::Write;

/// A root with positions and a child, each with the rotation order given, and then these frames.
pub fn arm_bvh(order: &str, frames: &[&str]) -> String {
    let rotations = Vec::from_iter(order.chars().map(|axis| format!("{axis}rotation"))).join(" ");
    format!(
        "HIERARCHY\nROOT upper arm\n{{\n OFFSET 9 9 9\n CHANNELS 6 Xposition Yposition Zposition {rotations}\n \
         JOINT forearm\n {{\n  OFFSET 1 0 0\n  CHANNELS 4 {rotations} Yposition\n  End Site\n  {{\n   OFFSET 2 0 0\n  }}\n }}\n}}\n\
         MOTION\nFrames: {}\nFrame Time: 0.5\n{}\n",
        frames.len(),
        frames.join("\n")
    )
}

/// A person whose legs are `leg` units long, who rests at the origin and walks along z.
pub fn person_bvh(leg: f32, frames: usize) -> String {
    let joint = |name: &str, [x, y, z]: [f32; 3], inside: String| {
        let offset = format!("{} {} {}", x * leg, y * leg, z * leg);
        format!(
            "JOINT {name}\n{{\nOFFSET {offset}\nCHANNELS 3 Zrotation Xrotation Yrotation\n{inside}}}\n"
        )
    };
    let chain = |joints: &[(&str, [f32; 3])], side: &str, sign: f32| {
        joints
            .iter()
            .rfold(String::new(), |inside, &(name, [x, y, z])| {
                joint(&format!("{side}{name}"), [x * sign, y, z], inside)
            })
    };
    let both =
        |joints: &[(&str, [f32; 3])]| chain(joints, "Left", 1.0) + &chain(joints, "Right", -1.0);
    let legs = both(&[
        ("UpLeg", [0.12, 0.0, 0.0]),
        ("Leg", [0.0, -0.5, 0.0]),
        ("Foot", [0.0, -0.5, 0.0]),
        ("Toe", [0.0, -0.07, 0.15]),
    ]);
    let arms = both(&[
        ("Arm", [0.2, 0.2, 0.0]),
        ("ForeArm", [0.3, 0.0, 0.0]),
        ("Hand", [0.3, 0.0, 0.0]),
    ]);
    let body = joint(
        "Chest",
        [0.0, 0.4, 0.0],
        arms + &joint("Head", [0.0, 0.4, 0.0], String::new()),
    );
    let mut text = format!(
        "HIERARCHY\nROOT Hips\n{{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n{legs}{body}}}\n\
         MOTION\nFrames: {frames}\nFrame Time: 0.04\n"
    );
    for frame in 0..frames {
        let sway = format!(" 0 {} 0", (frame as f32 / 4.0).sin());
        writeln!(
            text,
            "0 {} {}{}",
            1.1 * leg,
            frame as f32 * leg / 25.0,
            sway.repeat(16)
        )
        .unwrap();
    }
    text
}

const TICKS_PER_SECOND: i64 = 46_186_158_000;

/// In centimetres with z up: a strip of `quads` whose far end is skinned to `arm`, with a smile that
/// passes through a shape at half, and a texture from another machine. Its take runs from 1 s to
/// 2 s, in which the arm turns a quarter about its pivot and the smile grows, and it has an empty one too.
pub fn strip_fbx(quads: usize) -> String {
    let array = |numbers: Vec<i64>| {
        format!(
            "*{} {{\n a: {}\n}}",
            numbers.len(),
            Vec::from_iter(numbers.iter().map(i64::to_string)).join(",")
        )
    };
    let count = quads as i64;
    let vertices = array(
        (0..=count)
            .flat_map(|x| [100 * x, 0, 0, 100 * x, 0, 100])
            .collect(),
    );
    let faces = array(
        (0..count)
            .flat_map(|x| [2 * x, 2 * x + 2, 2 * x + 3, !(2 * x + 1)])
            .collect(),
    );
    let uvs = array((0..count).flat_map(|_| [0, 0, 1, 0, 1, 1, 0, 1]).collect());
    let (far, ones) = (
        array((2..2 * count + 2).collect()),
        array(vec![1; 2 * quads]),
    );
    let identity = array(Vec::from_iter(
        (0..16).map(|place| i64::from(place % 5 == 0)),
    ));
    let [start, end] = [TICKS_PER_SECOND, 2 * TICKS_PER_SECOND];
    let curve = |id: u32, to: i64| {
        format!(
            "AnimationCurve: {id}, \"AnimCurve::\", \"\" {{\n KeyTime: {}\n KeyValueFloat: {}\n KeyAttrFlags: {}\n \
             KeyAttrDataFloat: {}\n KeyAttrRefCount: {}\n}}",
            array(vec![start, end]),
            array(vec![0, to]),
            array(vec![4]),
            array(vec![0; 4]),
            array(vec![2])
        )
    };
    let shape = |id: u32, name: &str, offset: [i64; 3]| {
        format!(
            "Geometry: {id}, \"Geometry::{name}\", \"Shape\" {{\n Indexes: {}\n Vertices: {}\n}}",
            array(vec![0]),
            array(offset.into())
        )
    };
    format!(
        r#"; FBX 7.4.0 project file
FBXHeaderExtension: {{
 FBXVersion: 7400
 Creator: "a test"
}}
GlobalSettings: {{
 Properties70: {{
  P: "UpAxis", "int", "Integer", "",2
  P: "UpAxisSign", "int", "Integer", "",1
  P: "FrontAxis", "int", "Integer", "",1
  P: "FrontAxisSign", "int", "Integer", "",-1
  P: "CoordAxis", "int", "Integer", "",0
  P: "CoordAxisSign", "int", "Integer", "",1
  P: "UnitScaleFactor", "double", "Number", "",1
 }}
}}
Objects: {{
 Model: 1, "Model::arm", "Mesh" {{
 }}
 Model: 2, "Model::arm", "LimbNode" {{
  Properties70: {{
   P: "RotationPivot", "Vector3D", "Vector", "",50,0,0
  }}
 }}
 Geometry: 3, "Geometry::", "Mesh" {{
  Vertices: {vertices}
  PolygonVertexIndex: {faces}
  LayerElementUV: 0 {{
   MappingInformationType: "ByPolygonVertex"
   ReferenceInformationType: "Direct"
   UV: {uvs}
  }}
 }}
 Deformer: 4, "Deformer::", "Skin" {{
 }}
 Deformer: 5, "SubDeformer::", "Cluster" {{
  Indexes: {far}
  Weights: {ones}
  Transform: {identity}
  TransformLink: {identity}
 }}
 Deformer: 6, "Deformer::face", "BlendShape" {{
 }}
 Deformer: 7, "SubDeformer::face.smile", "BlendShapeChannel" {{
  FullWeights: {halves}
 }}
 {half}
 {whole}
 Material: 10, "Material::cloth", "" {{
  ShadingModel: "lambert"
 }}
 Texture: 11, "Texture::weave", "" {{
  FileName: "C:\Users\artist\maps\Weave.png"
  RelativeFilename: "..\..\maps\Weave.png"
 }}
 AnimationStack: 12, "AnimStack::mixamo.com", "" {{
  Properties70: {{
   P: "LocalStart", "KTime", "Time", "",{start}
   P: "LocalStop", "KTime", "Time", "",{end}
  }}
 }}
 AnimationLayer: 13, "AnimLayer::", "" {{
 }}
 AnimationCurveNode: 14, "AnimCurveNode::R", "" {{
 }}
 {turn}
 AnimationCurveNode: 16, "AnimCurveNode::DeformPercent", "" {{
 }}
 {smile}
 AnimationStack: 18, "AnimStack::Take 001", "" {{
 }}
}}
Connections: {{
{connections}
 C: "OP",11,10, "DiffuseColor"
 C: "OP",14,2, "Lcl Rotation"
 C: "OP",15,14, "d|Z"
 C: "OP",16,7, "DeformPercent"
 C: "OP",17,16, "d|DeformPercent"
}}
"#,
        halves = array(vec![50, 100]),
        half = shape(8, "smirk", [0, 0, 20]),
        whole = shape(9, "grin", [-10, 0, 0]),
        turn = curve(15, 90),
        smile = curve(17, 100),
        connections = [
            [1, 0],
            [2, 0],
            [3, 1],
            [4, 3],
            [5, 4],
            [2, 5],
            [6, 3],
            [7, 6],
            [8, 7],
            [9, 7],
            [10, 1],
            [13, 12],
            [14, 13],
            [16, 13]
        ]
        .map(|[child, parent]| format!(" C: \"OO\",{child},{parent}"))
        .join("\n"),
    )
}
