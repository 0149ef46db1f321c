//! A small toon avatar with all that VRM has, written as version 1.0 or 0.x.
#![allow(dead_code, reason = "each test binary uses its own share")]

use std::f32::consts::{PI, TAU};
use std::io::Cursor;

use serde_json::{Value, json};
use sinew::glam::{Quat, Vec3, vec3};
use sinew::import::{Import, Loader};

use crate::builder::Gltf;

/// Each with its parent, and its place on that. Those of the left side have twins on the right.
const BONES: [(&str, &str, [f32; 3]); 12] = [
    ("hips", "", [0.0, 0.62, 0.0]),
    ("spine", "hips", [0.0, 0.1, 0.0]),
    ("chest", "spine", [0.0, 0.12, 0.0]),
    ("neck", "chest", [0.0, 0.14, 0.0]),
    ("head", "neck", [0.0, 0.04, 0.0]),
    ("leftEye", "head", [0.07, 0.16, 0.11]),
    ("leftUpperArm", "chest", [0.13, 0.1, 0.0]),
    ("leftLowerArm", "leftUpperArm", [0.19, 0.0, 0.0]),
    ("leftHand", "leftLowerArm", [0.18, 0.0, 0.0]),
    ("leftUpperLeg", "hips", [0.07, -0.04, 0.0]),
    ("leftLowerLeg", "leftUpperLeg", [0.0, -0.27, 0.0]),
    ("leftFoot", "leftLowerLeg", [0.0, -0.26, 0.0]),
];
const MATERIALS: [&str; 7] = ["skin", "dress", "hair", "white", "dark", "blush", "gem"];
const LIT: [[f32; 4]; 7] = [
    [1.0, 0.78, 0.62, 1.0],
    [1.0; 4],
    [0.45, 0.12, 0.05, 1.0],
    [1.0; 4],
    [0.05, 0.02, 0.06, 1.0],
    [1.0, 0.2, 0.25, 0.0],
    [0.1, 0.02, 0.3, 1.0],
];
const SHADE: [[f32; 3]; 7] = [
    [0.85, 0.45, 0.38],
    [0.45, 0.45, 0.7],
    [0.2, 0.04, 0.04],
    [0.8, 0.8, 0.9],
    [0.05, 0.02, 0.06],
    [1.0, 0.2, 0.25],
    [0.05, 0.0, 0.1],
];

pub struct Doll {
    pub file: Gltf,
    is_legacy: bool,
    ball: Value,
}

impl Doll {
    pub fn current() -> Self {
        let mut doll = Self::figure(false);
        doll.add_current();
        doll
    }

    pub fn legacy() -> Self {
        let mut doll = Self::figure(true);
        doll.add_legacy();
        doll
    }

    #[track_caller]
    pub fn load(&self) -> Import {
        Loader::new().load_bytes(&self.file.glb()).unwrap()
    }

    pub fn node(&self, name: &str) -> usize {
        self.file.json["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .position(|node| node["name"] == name)
            .unwrap()
    }

    pub fn vrm(&mut self) -> &mut Value {
        &mut self.file.json["extensions"][if self.is_legacy { "VRM" } else { "VRMC_vrm" }]
    }

    /// A `.vrma` of another build. In one second the arms go down and twist, `happy` and `ouch` rise to 1
    /// and 0.5, and the gaze goes 40 degrees left and 20 down.
    pub fn animation() -> Gltf {
        let mut doll = Self {
            file: Gltf::empty(),
            is_legacy: false,
            ball: Value::Null,
        };
        doll.add_bones(1.5);
        let [happy, ouch, gaze] = ["a", "b", "c"].map(|name| doll.add_node(name, "", Vec3::ZERO));
        let mut turn = |node: &str, to: Quat| {
            let node = doll.node(node);
            doll.file.animate(
                node,
                "rotation",
                &[0.0, 1.0],
                [Quat::IDENTITY.to_array(), to.to_array()].as_flattened(),
            );
        };
        turn("leftUpperArm", Quat::from_rotation_z(-1.0));
        turn("leftLowerArm", Quat::from_rotation_y(-0.9));
        turn(
            "leftHand",
            Quat::from_rotation_x(1.2) * Quat::from_rotation_z(0.3),
        );
        turn(
            "head",
            Quat::from_rotation_z(0.2) * Quat::from_rotation_y(0.1),
        );
        turn(
            "c",
            Quat::from_rotation_y(40_f32.to_radians()) * Quat::from_rotation_x(20_f32.to_radians()),
        );
        doll.file.animate(
            happy,
            "translation",
            &[0.0, 1.0],
            &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0],
        );
        doll.file.animate(
            ouch,
            "translation",
            &[0.0, 1.0],
            &[0.0, 0.0, 0.0, 0.5, 0.0, 0.0],
        );
        doll.file.json["scenes"] = json!([{"nodes": [0, happy, ouch, gaze]}]);
        doll.file.json["extensionsUsed"] = json!(["VRMC_vrm_animation"]);
        let mut bones = doll.bones();
        bones.retain(|(name, _)| !name.ends_with("Eye"));
        doll.file.json["extensions"]["VRMC_vrm_animation"] = json!({
            "specVersion": "1.0",
            "humanoid": {"humanBones": Value::from_iter(bones.into_iter().map(|(name, node)| (name, json!({"node": node}))))},
            "expressions": {"preset": {"happy": {"node": happy}}, "custom": {"ouch": {"node": ouch}}},
            "lookAt": {"node": gaze},
        });
        doll.file
    }

    fn bones(&self) -> Vec<(String, usize)> {
        let mut names = Vec::from_iter(
            BONES
                .iter()
                .flat_map(|(name, ..)| [name.to_string(), name.replace("left", "right")]),
        );
        names.dedup();
        names
            .into_iter()
            .map(|name| (name.clone(), self.node(&name)))
            .collect()
    }

    fn add_bones(&mut self, size: f32) {
        for (name, parent, place) in BONES {
            self.add_node(name, parent, Vec3::from(place) * size);
            if name.starts_with("left") {
                self.add_node(
                    &name.replace("left", "right"),
                    &parent.replace("left", "right"),
                    Vec3::from(place) * vec3(-size, size, size),
                );
            }
        }
    }

    /// VRM 0.x faces the other way.
    fn facing(&self, place: Vec3) -> Vec3 {
        if self.is_legacy {
            place * vec3(-1.0, 1.0, -1.0)
        } else {
            place
        }
    }

    fn add_node(&mut self, name: &str, parent: &str, place: Vec3) -> usize {
        let node = self.file.push(
            "nodes",
            json!({"name": name, "translation": self.facing(place).to_array()}),
        );
        if !parent.is_empty() {
            let parent = self.node(parent);
            let children = &mut self.file.json["nodes"][parent]["children"];
            *children = children
                .as_array()
                .into_iter()
                .flatten()
                .cloned()
                .chain([json!(node)])
                .collect();
        }
        node
    }

    /// A stretched ball. It has two morph targets: flattened, and bent into a smile.
    fn add_blob(
        &mut self,
        name: &str,
        parent: &str,
        place: [f32; 3],
        radii: [f32; 3],
        material: &str,
    ) {
        let mut primitive = self.ball.clone();
        primitive["material"] = json!(MATERIALS.iter().position(|&own| own == material));
        let mesh = self.file.push(
            "meshes",
            json!({"primitives": [primitive], "extras": {"targetNames": ["flat", "smile"]}}),
        );
        let node = self.add_node(name, parent, place.into());
        self.file.json["nodes"][node]["mesh"] = json!(mesh);
        self.file.json["nodes"][node]["scale"] = json!(radii);
    }

    fn add_ball(&mut self) {
        const SIDES: u16 = 20;
        const RINGS: u16 = 12;
        let uvs = Vec::from_iter((0..=RINGS).flat_map(|ring| {
            (0..=SIDES).map(move |side| {
                [
                    f32::from(side) / f32::from(SIDES),
                    f32::from(ring) / f32::from(RINGS),
                ]
            })
        }));
        let points = Vec::from_iter(uvs.iter().map(|&[u, v]| {
            self.facing(
                Quat::from_rotation_y(TAU * u + PI) * Quat::from_rotation_x(PI * v) * Vec3::Y,
            )
        }));
        let corners =
            (0..RINGS).flat_map(|ring| (0..SIDES).map(move |side| ring * (SIDES + 1) + side));
        let indices =
            Vec::from_iter(corners.flat_map(|first| {
                [0, SIDES + 1, 1, 1, SIDES + 1, SIDES + 2].map(|step| first + step)
            }));
        let mut vectors = |of: fn(Vec3) -> Vec3| {
            let accessor = self.file.accessor(
                "VEC3",
                Vec::from_iter(points.iter().map(|&point| of(point).to_array())).as_flattened(),
            );
            let json = &mut self.file.json["accessors"][accessor];
            (json["min"], json["max"]) = (json!([-2, -2, -2]), json!([2, 2, 2]));
            accessor
        };
        let [positions, flat, smile] = [
            vectors(|point| point),
            vectors(|point| Vec3::Y * point.y * -0.9),
            vectors(|point| Vec3::Y * (2.0 * point.x * point.x - 1.0)),
        ];
        self.ball = json!({
            "attributes": {"POSITION": positions, "NORMAL": positions, "TEXCOORD_0": self.file.accessor("VEC2", uvs.as_flattened())},
            "indices": self.file.accessor("SCALAR", &indices),
            "targets": [{"POSITION": flat}, {"POSITION": smile}],
        });
    }

    fn add_texture(&mut self, pixel: impl Fn(f32, f32) -> [u8; 3]) {
        let image = image::RgbImage::from_fn(32, 32, |x, y| {
            pixel(x as f32 / 31.0, y as f32 / 31.0).into()
        });
        let mut bytes = Cursor::new(Vec::new());
        image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
        let texture = self.file.texture(bytes.get_ref());
        self.file.json["images"][texture]["mimeType"] = json!("image/png");
    }

    fn figure(is_legacy: bool) -> Self {
        let mut doll = Self {
            file: Gltf::empty(),
            is_legacy,
            ball: Value::Null,
        };
        doll.add_bones(1.0);
        doll.add_ball();
        doll.add_texture(|u, v| {
            if (4.0 * (u + v)).fract() < 0.7 {
                [70, 150, 220]
            } else {
                [250, 245, 230]
            }
        });
        doll.add_texture(|u, v| {
            [255, 230, 160]
                .map(|full| (f32::from(full as u8) * (1.0 - 3.0 * (u - 0.35).hypot(v - 0.3))) as u8)
        });
        doll.file.json["materials"] = MATERIALS.iter().zip(LIT).map(|(name, lit)| json!({"name": name, "pbrMetallicRoughness": {"baseColorFactor": lit}})).collect();
        doll.add_blob(
            "body",
            "spine",
            [0.0, 0.04, 0.0],
            [0.15, 0.24, 0.11],
            "dress",
        );
        doll.add_blob("brooch", "chest", [0.0, 0.03, 0.1], [0.04; 3], "gem");
        doll.add_blob("face", "head", [0.0, 0.15, 0.0], [0.17; 3], "skin");
        doll.add_blob("cap", "head", [0.0, 0.2, -0.04], [0.18; 3], "hair");
        doll.add_blob(
            "mouth",
            "head",
            [0.0, 0.075, 0.148],
            [0.04, 0.012, 0.012],
            "dark",
        );
        for (side, x) in [("left", 1.0), ("right", -1.0)] {
            let mut blob = |name: &str, bone: &str, [a, b, c]: [f32; 3], radii, material| {
                let parent = if bone == "head" {
                    bone.to_owned()
                } else {
                    format!("{side}{bone}")
                };
                doll.add_blob(
                    &format!("{side} {name}"),
                    &parent,
                    [a * x, b, c],
                    radii,
                    material,
                );
            };
            blob(
                "eyeball",
                "head",
                [0.07, 0.16, 0.125],
                [0.04, 0.045, 0.04],
                "white",
            );
            blob(
                "pupil",
                "Eye",
                [0.0, 0.0, 0.05],
                [0.02, 0.027, 0.012],
                "dark",
            );
            blob(
                "cheek",
                "head",
                [0.1, 0.09, 0.115],
                [0.032, 0.02, 0.02],
                "blush",
            );
            blob(
                "arm",
                "UpperArm",
                [0.09, 0.0, 0.0],
                [0.11, 0.04, 0.04],
                "dress",
            );
            blob(
                "forearm",
                "LowerArm",
                [0.09, 0.0, 0.0],
                [0.11, 0.033, 0.033],
                "skin",
            );
            blob(
                "palm",
                "Hand",
                [0.04, 0.0, 0.0],
                [0.05, 0.022, 0.04],
                "skin",
            );
            blob(
                "thigh",
                "UpperLeg",
                [0.0, -0.13, 0.0],
                [0.055, 0.16, 0.055],
                "skin",
            );
            blob(
                "shin",
                "LowerLeg",
                [0.0, -0.13, 0.0],
                [0.045, 0.15, 0.045],
                "white",
            );
            blob(
                "shoe",
                "Foot",
                [0.0, -0.01, 0.03],
                [0.045, 0.04, 0.085],
                "hair",
            );
        }
        for (name, parent, place) in [
            ("tail 1", "head", vec3(0.0, 0.3, -0.19)),
            ("tail 2", "tail 1", vec3(0.0, -0.14, -0.06)),
            ("tail 3", "tail 2", vec3(0.0, -0.15, 0.0)),
        ] {
            doll.add_node(name, parent, place);
        }
        doll.file.json["scenes"] = json!([{"nodes": [0]}]);
        doll
    }

    fn add_constraint(
        &mut self,
        name: &str,
        parent: &str,
        kind: &str,
        source: &str,
        mut rule: Value,
    ) {
        rule["source"] = json!(self.node(source));
        let node = self.add_node(name, parent, vec3(0.05, 0.02, 0.0));
        self.file.json["nodes"][node]["rotation"] = json!(Quat::from_rotation_z(0.3).to_array());
        self.file.json["nodes"][node]["extensions"]["VRMC_node_constraint"] =
            json!({"specVersion": "1.0", "constraint": {kind: rule}});
    }

    fn add_current(&mut self) {
        self.add_blob(
            "tuft",
            "tail 1",
            [0.0, -0.08, -0.04],
            [0.06, 0.11, 0.06],
            "hair",
        );
        self.add_constraint(
            "twist",
            "leftLowerArm",
            "roll",
            "leftHand",
            json!({"rollAxis": "X", "weight": 0.5}),
        );
        self.add_constraint(
            "strap",
            "chest",
            "aim",
            "leftHand",
            json!({"aimAxis": "NegativeY", "weight": 0.8}),
        );
        self.add_constraint(
            "echo",
            "rightUpperArm",
            "rotation",
            "twist",
            json!({"weight": 0.7}),
        );
        let extras = [
            json!({"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.004, "outlineColorFactor": [0.3, 0.1, 0.1], "shadingShiftFactor": 0.1}),
            json!({"outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.004, "shadeMultiplyTexture": {"index": 0}, "uvAnimationScrollXSpeedFactor": 0.1, "shadingToonyFactor": 0.6}),
            json!({"parametricRimColorFactor": [0.9, 0.5, 0.2], "parametricRimFresnelPowerFactor": 3, "parametricRimLiftFactor": 0.05}),
            json!({}),
            json!({}),
            json!({"renderQueueOffsetNumber": -1}),
            json!({"matcapTexture": {"index": 1}, "rimLightingMixFactor": 0}),
        ];
        for (index, mut toon) in extras.into_iter().enumerate() {
            (toon["specVersion"], toon["shadeColorFactor"]) = (json!("1.0"), json!(SHADE[index]));
            self.file.json["materials"][index]["extensions"] =
                json!({"VRMC_materials_mtoon": toon, "KHR_materials_unlit": {}});
        }
        self.file.json["materials"][1]["pbrMetallicRoughness"]["baseColorTexture"] =
            json!({"index": 0});
        self.file.json["materials"][5]["alphaMode"] = json!("BLEND");

        let bind = |node: &str, index: usize, weight: f32| json!({"node": self.node(node), "index": index, "weight": weight});
        let shut = |side: &str| {
            [
                bind(&format!("{side} eyeball"), 0, 1.0),
                bind(&format!("{side} pupil"), 0, 1.0),
            ]
        };
        let range = |output: f32| json!({"inputMaxValue": 60, "outputScale": output});
        let vrm = json!({
            "specVersion": "1.0",
            "meta": {"name": "Doll", "authors": ["Sinew", "its tests"], "licenseUrl": "https://vrm.dev/licenses/1.0/", "allowRedistribution": true},
            "humanoid": {"humanBones": Value::from_iter(self.bones().into_iter().map(|(name, node)| (name, json!({"node": node}))))},
            "firstPerson": {"meshAnnotations": [{"node": self.node("face"), "type": "thirdPersonOnly"}]},
            "lookAt": {
                "type": "bone", "offsetFromHeadBone": [0, 0.16, 0.1],
                "rangeMapHorizontalInner": range(15.0), "rangeMapHorizontalOuter": range(30.0), "rangeMapVerticalDown": range(24.0), "rangeMapVerticalUp": range(12.0),
            },
            "expressions": {
                "preset": {
                    "happy": {
                        "morphTargetBinds": [bind("mouth", 1, 1.0)], "overrideBlink": "blend",
                        "materialColorBinds": [{"material": 5, "type": "color", "targetValue": [1, 0.2, 0.25, 0.7]}],
                    },
                    "blink": {"morphTargetBinds": ([shut("left"), shut("right")].concat())},
                    "blinkLeft": {"morphTargetBinds": shut("left")},
                    "blinkRight": {"morphTargetBinds": shut("right"), "isBinary": true},
                    "aa": {"morphTargetBinds": [bind("mouth", 1, 0.25)]},
                    "lookLeft": {}, "lookRight": {}, "lookUp": {}, "lookDown": {},
                },
                "custom": {"ouch": {
                    "overrideMouth": "block", "overrideLookAt": "blend",
                    "materialColorBinds": [{"material": 0, "type": "shadeColor", "targetValue": [0.2, 0.3, 0.9, 1]}],
                    "textureTransformBinds": [{"material": 1, "scale": [2, 1], "offset": [0.1, 0]}],
                }},
            },
        });
        let joints = ["tail 1", "tail 2", "tail 3"].map(|name| json!({"node": self.node(name), "gravityPower": 0.5, "gravityDir": [0, -0.8, -0.6], "hitRadius": 0.02}));
        let extended = |shape: Value| json!({"node": self.node("head"), "shape": {"sphere": {"offset": [0, -99, 0]}}, "extensions": {"VRMC_springBone_extended_collider": {"specVersion": "1.0", "shape": shape}}});
        let springs = json!({
            "specVersion": "1.0",
            "colliders": [
                extended(json!({"plane": {"offset": [0, 0, -0.18], "normal": [0, 0, -1]}})),
                extended(json!({"sphere": {"offset": [0, 0.15, 0], "radius": 0.32, "inside": true}})),
            ],
            "colliderGroups": [{"colliders": [0, 1]}],
            "springs": [{"joints": joints, "colliderGroups": [0]}],
        });
        self.file.json["extensions"] = json!({"VRMC_vrm": vrm, "VRMC_springBone": springs});
        self.file.json["extensionsUsed"] = json!([
            "VRMC_vrm",
            "VRMC_springBone",
            "VRMC_springBone_extended_collider",
            "VRMC_node_constraint",
            "VRMC_materials_mtoon",
            "KHR_materials_unlit"
        ]);
    }

    fn add_legacy(&mut self) {
        let srgb = |linear: f32| {
            if linear < 0.003 {
                12.92 * linear
            } else {
                1.055 * linear.powf(1.0 / 2.4) - 0.055
            }
        };
        let color = |rgb: &[f32], alpha: f32| [srgb(rgb[0]), srgb(rgb[1]), srgb(rgb[2]), alpha];
        let mut materials = Vec::from_iter((0..MATERIALS.len()).map(|index| {
            json!({
                "name": MATERIALS[index], "shader": "VRM/MToon", "renderQueue": 2000, "keywordMap": {}, "textureProperties": {},
                "floatProperties": {"_ShadeShift": -0.2, "_ShadeToony": 0.8},
                "vectorProperties": {"_Color": color(&LIT[index], LIT[index][3]), "_ShadeColor": color(&SHADE[index], 1.0)},
            })
        }));
        materials[0]["floatProperties"] = json!({"_OutlineWidthMode": 2, "_OutlineWidth": 0.6});
        materials[1]["textureProperties"] = json!({"_MainTex": 0, "_ShadeTexture": 0});
        materials[1]["vectorProperties"]["_MainTex"] = json!([0.0, 0.25, 1.0, 0.5]);
        materials[2]["vectorProperties"]["_RimColor"] = json!([0.6, 0.4, 0.2, 1.0]);
        materials[4]["shader"] = json!("VRM/UnlitTexture");
        (materials[5]["keywordMap"], materials[5]["renderQueue"]) =
            (json!({"_ALPHABLEND_ON": true}), json!(3000));
        materials[6]["textureProperties"] = json!({"_SphereAdd": 1});
        let bind = |node: &str, index: usize, weight: f32| json!({"mesh": self.file.json["nodes"][self.node(node)]["mesh"], "index": index, "weight": weight});
        let range = |output: f32| json!({"curve": [0, 0, 0, 1, 1, 1, 1, 0], "xRange": 60, "yRange": output});
        let vrm = json!({
            "specVersion": "0.0",
            "meta": {"title": "Old doll", "author": "Sinew", "allowedUserName": "Everyone", "violentUssageName": "Disallow", "licenseName": "CC0", "texture": 0},
            "humanoid": {"humanBones": Value::from_iter(self.bones().into_iter().map(|(name, node)| json!({"bone": name, "node": node})))},
            "firstPerson": {
                "firstPersonBone": self.node("head"), "firstPersonBoneOffset": {"x": 0, "y": 0.16, "z": 0.1}, "lookAtTypeName": "Bone",
                "meshAnnotations": [{"mesh": 2, "firstPersonFlag": "ThirdPersonOnly"}],
                "lookAtHorizontalInner": range(15.0), "lookAtHorizontalOuter": range(30.0), "lookAtVerticalDown": range(24.0), "lookAtVerticalUp": range(12.0),
            },
            "blendShapeMaster": {"blendShapeGroups": [
                {"name": "Joy", "presetName": "joy", "binds": [bind("mouth", 1, 100.0)], "materialValues": [{"materialName": "blush", "propertyName": "_Color", "targetValue": color(&LIT[5], 0.7)}]},
                {"name": "Wink", "presetName": "Blink_L", "isBinary": true, "binds": [bind("left eyeball", 0, 100.0), bind("left pupil", 0, 100.0)]},
                {"name": "ouch", "presetName": "unknown", "binds": [bind("mouth", 0, 50.0)], "materialValues": [{"materialName": "dress", "propertyName": "_MainTex_ST", "targetValue": [2, 0.25, 0.1, 0.5]}]},
            ]},
            "secondaryAnimation": {"colliderGroups": [], "boneGroups": [{"bones": [self.node("tail 1")], "center": -1, "stiffiness": 0.2, "dragForce": 0.5, "gravityPower": 1, "gravityDir": {"x": 0, "y": 0, "z": -1}}]},
            "materialProperties": materials,
        });
        (
            self.file.json["extensions"],
            self.file.json["extensionsUsed"],
        ) = (json!({"VRM": vrm}), json!(["VRM"]));
    }
}
