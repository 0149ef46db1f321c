//! Selecting joints and vertices, by the pointer or from a problem.

use sinew::ModelPose;
use sinew::glam::{Vec2, Vec3};
use sinew::import::Subject;
use sinew::inspect::Finding;
use sinew::mesh::SkinnedVertices;

use super::{State, Vertex};
use crate::stage::overlay::moving_nodes;
use crate::viewer::graph::Picking;

/// How near the pointer must be to a joint, in points.
const PICKING_RADIUS: f32 = 10.0;

impl State {
    pub fn shows_bones(&self) -> bool {
        self.show.bones || self.picking != Picking::Nothing
    }

    /// A mask or a spring has no use for a rig's controls, which would be in the pointer's way.
    pub fn drawn_joints(&self) -> &[usize] {
        if self.picking == Picking::Nothing || self.show.bones {
            &self.document.joints
        } else {
            &self.document.deforming_joints
        }
    }

    /// The nearest joint that is drawn at a place in the viewport.
    pub fn joint_at(&self, at: Vec2) -> Option<usize> {
        let drawn = if self.shows_bones() {
            self.drawn_joints()
        } else {
            self.joint.as_slice()
        };
        let pose = ModelPose::new(&self.pose);
        let placed = drawn
            .iter()
            .map(|&node| (node, pose.transform(node).translation.into()));
        self.nearest_to(at, placed).map(|(node, _)| node)
    }

    /// What a click at a place means: the joint there, or else the one that moves the mesh there most.
    pub fn node_at(&self, at: Vec2) -> Option<usize> {
        let of_mesh = || Some(self.influences(self.vertex_at(at)?).first()?.0);
        self.joint_at(at).or_else(of_mesh)
    }

    /// Of nodes with their positions, the nearest that is within the pointer's reach.
    pub(super) fn nearest_to(
        &self,
        at: Vec2,
        placed: impl IntoIterator<Item = (usize, Vec3)>,
    ) -> Option<(usize, Vec3)> {
        let distances = placed
            .into_iter()
            .filter_map(|own| Some((own, self.project(own.1)?.distance(at))));
        distances
            .filter(|(_, distance)| *distance < PICKING_RADIUS)
            .min_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(own, _)| own)
    }

    /// The nearest corner of the triangle at a place in the viewport.
    pub fn vertex_at(&self, at: Vec2) -> Option<Vertex> {
        let hit = self.model.raycast(&self.pose, self.ray(at), &self.hidden)?;
        let (index, _) = hit
            .vertices
            .into_iter()
            .zip(hit.shares)
            .max_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(Vertex {
            part: hit.part,
            index,
        })
    }

    /// The nodes that move a vertex and their weights, heaviest first.
    pub fn influences(&self, vertex: Vertex) -> Vec<(usize, f32)> {
        let part = &self.model.parts()[vertex.part];
        let nodes = moving_nodes(&self.model, part);
        let sets = &part.mesh.data().influences;
        if sets.is_empty() {
            return nodes.iter().take(1).map(|&node| (node, 1.0)).collect();
        }
        let all = sets.iter().flat_map(|set| {
            set[vertex.index]
                .joints
                .into_iter()
                .zip(set[vertex.index].weights)
        });
        all.filter(|(_, weight)| *weight > 0.0)
            .filter_map(|(joint, weight)| Some((*nodes.get(joint as usize)?, weight)))
            .collect()
    }

    pub fn vertex_position(&self, vertex: Vertex) -> Vec3 {
        self.skinned(vertex.part)[vertex.index]
    }

    pub fn skinned(&self, index: usize) -> Vec<Vec3> {
        let part = &self.model.parts()[index];
        let mut skinned = SkinnedVertices::default();
        let palette = self.model.whole_skin().palette(&ModelPose::new(&self.pose));
        part.mesh.skin(
            &palette[self.model.palette_range(index)],
            self.pose.morph_weights(part.node),
            &mut skinned,
        );
        skinned.positions
    }

    /// Selects and frames what a problem is about. Does nothing for what is not in the scene.
    pub fn reveal(&mut self, subject: Subject) {
        let clips = self.model.clips().len();
        let nodes = self.model.skeleton().node_count();
        let vertex_count = |part: usize| {
            self.model
                .parts()
                .get(part)
                .map_or(0, |part| part.mesh.data().positions.len())
        };
        match subject {
            Subject::Clip(clip) if clip < clips => self.play_clip(Some(clip)),
            Subject::Key {
                clip, node, time, ..
            } if clip < clips => {
                self.play_clip(Some(clip));
                self.playhead
                    .hold(self.document.shown_edit(clip).edited_time(time).max(0.0));
                self.reveal(Subject::Node(node));
            }
            Subject::Node(node) if node < nodes => {
                self.joint = Some(node);
                self.show.bones = true;
                self.hold_still();
                self.close_in_on(self.position(node));
            }
            Subject::Vertex {
                part,
                vertex: index,
                ..
            } if index < vertex_count(part) => self.reveal_vertex(Vertex { part, index }),
            Subject::Part(part) if vertex_count(part) > 0 => {
                self.joint = Some(self.model.parts()[part].node);
                self.hold_still();
                self.close_in_on(
                    self.skinned(part)
                        .into_iter()
                        .collect::<sinew::Bounds>()
                        .center(),
                );
            }
            _ => {}
        }
    }

    pub fn reveal_finding(&mut self, finding: &Finding) {
        if let Some(clip) = finding.clip() {
            self.play_clip(Some(clip));
            self.playhead.hold(finding.time().unwrap_or(0.0));
        }
        match (finding.vertices().first(), finding.node()) {
            (Some(first), _) => self.reveal_vertex(Vertex {
                part: first.part,
                index: first.vertex,
            }),
            // A fault of motion or stance shows on the whole body.
            (None, node) => self.joint = node,
        }
    }

    fn reveal_vertex(&mut self, vertex: Vertex) {
        self.vertex = Some(vertex);
        self.hold_still();
        self.close_in_on(self.vertex_position(vertex));
    }

    fn hold_still(&mut self) {
        self.playhead.playing = false;
        self.crowd = None;
        self.settle();
    }
}
