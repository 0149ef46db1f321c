//! A braid of spring bones on a runner's head, kept off its back by colliders. The pointer turns
//! the runner, and Space jumps.

mod window;

use sinew::animator::{Graph, Layer, Machine, Motion, Transition};
use sinew::glam::{Quat, Vec3};
use sinew::gpu::Instance;
use sinew::rigging::{Collider, SpringChain, SpringOptions, Springs};
use sinew::{Animator, Mesh, Model, Node, Part, Pose, Skeleton, Transform};
use window::KeyCode::Space;
use window::Result;
use window::stage::{Stage, boxes};

const LINKS: usize = 10;
const LINK: Vec3 = Vec3::new(0.0, -0.04, -0.045);

/// A model of links that hang from the head of a copy of the character's skeleton.
fn braid(character: &Skeleton) -> Result<(Model, Springs)> {
    let copy = |node| {
        Node::new(
            character.name(node),
            character.parent(node),
            character.rest(node),
        )
    };
    let mut nodes: Vec<Node> = (0..character.node_count()).map(copy).collect();
    let links = nodes.len()..nodes.len() + LINKS;
    let mut parent = character.find("head")?;
    let mut offset = Vec3::new(0.0, 0.12, -0.08);
    let mut parts = Vec::new();
    for link in links.clone() {
        nodes.push(Node::new(
            "",
            Some(parent),
            Transform::from_translation(offset),
        ));
        let width = 0.06 - 0.002 * parts.len() as f32;
        let bead = boxes([0.05, 0.35, 0.6], [(LINK / 2.0, Vec3::splat(width))]);
        parts.push(Part::rigid(link, Mesh::new(bead)?));
        parent = link;
        offset = LINK;
    }
    let skeleton = Skeleton::new(nodes)?;

    let options = SpringOptions::default()
        .with_damping(40.0)
        .with_radius(0.03);
    let chain = SpringChain::new(links, options)
        .with_tip(LINK)
        .with_colliders([
            Collider::sphere("head", Vec3::Y * 0.08, 0.1),
            Collider::capsule("chest", [Vec3::Y * -0.25, Vec3::Y * 0.17], 0.14),
        ]);
    let springs = Springs::new(&skeleton, [chain])?;
    Ok((Model::new(&skeleton, Vec::new(), parts)?, springs))
}

fn main() -> Result {
    window::run("The pointer turns the runner; Space jumps", |gpu| {
        let model = sinew::import::mannequin().into_model();
        let body = Machine::new()
            .state("run", Motion::clip("Run"))
            .state("jump", Motion::clip("Jump").once())
            .transition(Transition::new("run", "jump").on("jump"))
            .transition(Transition::new("jump", "run"));
        let graph = Graph::builder(&model)
            .trigger("jump")
            .layer(Layer::new("body", body));
        let mut animator = Animator::new(&graph.build()?);
        let mut pose = Pose::new(model.skeleton());
        let (braid, mut springs) = braid(model.skeleton())?;
        let mut braid_pose = Pose::new(braid.skeleton());

        let mut stage = Stage::new(gpu);
        let character = stage.renderer.upload(&model)?;
        let braid = stage.renderer.upload(&braid)?;

        Ok(move |frame: window::Frame<'_>| {
            if frame.input.pressed.contains(&Space) {
                animator.trigger("jump")?;
            }
            animator.advance(frame.dt);
            animator.evaluate(&mut pose);
            for node in pose.skeleton().depth_first() {
                braid_pose.set_local(node, pose.local(node));
            }
            let placement =
                Transform::from_rotation(Quat::from_rotation_y(3.0 * frame.input.pointer.x));
            springs.update(&mut braid_pose, placement, frame.dt);

            stage.draw(
                frame,
                Vec3::Y * 1.05,
                Vec3::new(4.2, 0.6, -1.0),
                |renderer| {
                    renderer.add(&character, Instance::new(&pose).at(placement));
                    renderer.add(&braid, Instance::new(&braid_pose).at(placement));
                },
            )
        })
    })
}
