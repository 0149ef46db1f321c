//! Skinning once in a compute pass, and drawing with a pipeline that knows only static meshes.
//! Last frame's positions come along: whatever moves fast turns blue.

mod window;

use sinew::gpu::{Instance, Skinner};
use sinew::{Animator, Graph, Pose};
use window::own_renderer::{self, OwnRenderer};

const STATIC_MESH: &str = "
struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f, @location(6) previous: vec3f) -> Fragment {
    let speed = distance(position, previous) / uniforms.dt;
    let color = mix(uniforms.color.rgb, vec3f(0.0, 0.4, 1.0), smoothstep(1.0, 3.0, speed));
    let light = 0.3 + 0.7 * saturate(dot(normal, normalize(vec3f(-0.3, 0.7, 0.6))));
    return Fragment(uniforms.clip_from_relative * vec4f(position, 1.0), color * light);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return vec4f(in.color, 1.0);
}";

fn main() -> window::Result {
    window::run("Compute skinning", |gpu| {
        let model = sinew::import::mannequin().into_model();
        let mut pose = Pose::new(model.skeleton());
        let mut animator = Animator::new(&Graph::from_clips(&model));
        animator.play("Walk")?;

        let mut skinner = Skinner::new(&gpu.device, &gpu.queue);
        let character = skinner.upload(&model)?;
        let mut own = OwnRenderer::new(
            gpu,
            &model,
            STATIC_MESH,
            None,
            &[Some(Skinner::VERTEX_LAYOUT)],
        );

        Ok(move |frame: window::Frame<'_>| {
            animator.advance(frame.dt);
            animator.evaluate(&mut pose);
            let camera = own_renderer::camera(frame.aspect);
            skinner.begin(&camera);
            skinner.add(&character, Instance::new(&pose).id(0));
            skinner.prepare()?;
            skinner.compute_vertices(frame.encoder)?;

            let mut pass = own.begin_pass(frame, &camera);
            for draw in skinner.draws() {
                own.bind_material(&mut pass, draw.part_index());
                draw.record_skinned(&mut pass, 0);
            }
            Ok(())
        })
    })
}
