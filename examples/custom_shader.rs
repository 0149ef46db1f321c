//! A toon shader of the game's own, which skins in its vertex stage with Sinew's WGSL.

mod window;

use sinew::gpu::Skinner;
use sinew::{Animator, Graph, Pose};
use window::own_renderer::{self, OwnRenderer};

/// The game chooses where Sinew's bind group goes.
const SKINNING_GROUP: u32 = 1;

const TOON: &str = "
struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) normal: vec3f,
    @location(1) position: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let v = sinew_vertex(vertex, instance);
    return Fragment(uniforms.clip_from_relative * vec4f(v.position, 1.0), v.normal, v.position);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    let light = mix(0.45, 1.0, smoothstep(0.2, 0.24, dot(normal, normalize(vec3f(-0.3, 0.7, 0.6)))));
    let outline = smoothstep(0.22, 0.3, dot(normal, normalize(-in.position)));
    return vec4f(uniforms.color.rgb * light * outline, 1.0);
}";

fn main() -> window::Result {
    window::run("Custom shader", |gpu| {
        let model = sinew::import::mannequin().into_model();
        let mut pose = Pose::new(model.skeleton());
        let mut animator = Animator::new(&Graph::from_clips(&model));
        animator.play("Run")?;

        let mut skinner = Skinner::new(&gpu.device, &gpu.queue);
        let character = skinner.upload(&model)?;
        let shader = Skinner::wgsl(SKINNING_GROUP) + TOON;
        let mut own = OwnRenderer::new(gpu, &model, &shader, Some(skinner.layout()), &[]);

        Ok(move |frame: window::Frame<'_>| {
            animator.advance(frame.dt);
            animator.evaluate(&mut pose);
            let camera = own_renderer::camera(frame.aspect);
            skinner.begin(&camera);
            skinner.add(&character, &pose);
            skinner.prepare()?;

            let mut pass = own.begin_pass(frame, &camera);
            for draw in skinner.draws() {
                own.bind_material(&mut pass, draw.part_index());
                draw.record(&mut pass, SKINNING_GROUP);
            }
            Ok(())
        })
    })
}
