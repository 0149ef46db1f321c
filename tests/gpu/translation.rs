//! Every shader in the languages of Metal and Direct3D, which no test here can run.

use std::collections::BTreeSet;
use std::path::Path;

use naga::back::{hlsl, msl, pipeline_constants};
use sinew::gpu::Skinner;

/// The files of each module, after `skinning.wgsl` if they are not a crowd's.
const MODULES: [&str; 10] = [
    "studio surface mtoon",
    "compute_skinning",
    "overlay",
    "readback",
    "crowd/frame crowd/keys crowd/tasks crowd/playback crowd/cull",
    "crowd/frame crowd/keys crowd/tasks crowd/playback crowd/pose",
    "crowd/frame crowd/keys crowd/tasks crowd/animator crowd/cull",
    "crowd/frame crowd/keys crowd/tasks crowd/animator crowd/pose",
    "crowd/frame crowd/count",
    "crowd/frame crowd/sort",
];

#[test]
fn every_entry_point_translates_to_msl_and_hlsl_with_its_switches_on_and_off() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("shaders");
    let mut seen = BTreeSet::from([folder.join("skinning.wgsl")]);
    for files in MODULES {
        let mut source = if files.starts_with("crowd") {
            "const STACK = 4u; const TURNS = 2u;".to_owned()
        } else {
            Skinner::wgsl(if files.starts_with("studio") { 3 } else { 0 })
        };
        for path in files
            .split(' ')
            .map(|file| folder.join(file).with_extension("wgsl"))
        {
            source += &std::fs::read_to_string(&path).unwrap();
            seen.insert(path);
        }
        let module = naga::front::wgsl::parse_str(&source)
            .unwrap_or_else(|error| panic!("{files}: {}", error.emit_to_string(&source)));
        let info = naga::valid::Validator::new(Default::default(), Default::default())
            .validate(&module)
            .unwrap();
        assert!(!module.entry_points.is_empty());
        for (entry, value) in module
            .entry_points
            .iter()
            .flat_map(|entry| [(entry, 0.0), (entry, 1.0)])
        {
            let constants = module.overrides.iter().map(|(_, own)| {
                (
                    own.name.clone().unwrap(),
                    if own.init.is_some() { value } else { 64.0 },
                )
            });
            let (module, info) = pipeline_constants::process_overrides(
                &module,
                &info,
                Some((entry.stage, &entry.name)),
                &constants.collect(),
            )
            .unwrap();
            let place = format!("{} in {files}", entry.name);

            let options = msl::Options {
                lang_version: (2, 0),
                ..Default::default()
            };
            let (metal, translation) =
                msl::write_string(&module, &info, &options, &Default::default()).expect(&place);
            assert!(metal.contains(translation.entry_point_names[0].as_ref().expect(&place)));

            let (mut direct3d, options, pipeline) =
                (String::new(), hlsl::Options::default(), Default::default());
            assert_eq!(options.shader_model, hlsl::ShaderModel::V5_1);
            let reflection = hlsl::Writer::new(&mut direct3d, &options, &pipeline)
                .write(&module, &info, None)
                .expect(&place);
            assert!(direct3d.contains(reflection.entry_point_names[0].as_ref().expect(&place)));
        }
    }
    let all = glob::glob(&format!(
        "{}/**/*.wgsl",
        glob::Pattern::escape(folder.to_str().unwrap())
    ));
    assert_eq!(seen, all.unwrap().flatten().collect());
}
