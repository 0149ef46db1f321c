use std::fmt;

use super::error::printable;
use super::fault::{self, Fault};
use crate::inspect::{Finding, KINDS, PartVertex};

/// Something wrong with a file that still loads. Like problems are grouped: the place, message and
/// subject are those of the first. It displays as one line.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    fault: Fault,
    findings: Vec<Finding>,
    places: Vec<String>,
    message: String,
    count: usize,
    subject: Subject,
}

/// How much a [`Problem`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// The file breaks the rules of its format, so other programs may refuse or misread it.
    Violation,
    /// The file is legal, but may not look as its author meant.
    Advice,
}

/// What a [`Problem`] is about, for a viewer to select.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Subject {
    /// Nothing that can be selected.
    File,
    /// The node with this index.
    Node(usize),
    /// The part with this index in [`Model::parts`](crate::Model::parts).
    Part(usize),
    /// One vertex.
    #[non_exhaustive]
    Vertex {
        /// The index in [`Model::parts`](crate::Model::parts).
        part: usize,
        /// The index in the part's mesh.
        vertex: usize,
    },
    /// The clip with this index.
    Clip(usize),
    /// One node at one moment of a clip.
    #[non_exhaustive]
    Key {
        /// The index in [`Model::clips`](crate::Model::clips).
        clip: usize,
        /// The animated node.
        node: usize,
        /// In seconds.
        time: f32,
    },
}

impl Problem {
    /// Every [`kind`](Self::kind) that there is.
    pub fn kinds() -> impl Iterator<Item = &'static str> {
        let faults = fault::ALL.iter().map(|fault| fault.name);
        faults.chain(KINDS.iter().map(|kind| kind.name))
    }

    /// For a kind that [`inspect`](crate::inspect) finds, all that this stands for, the worst first.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// A name in kebab case that stays the same between releases, such as `"unweighted-vertices"`.
    pub fn kind(&self) -> &'static str {
        self.fault.name
    }

    /// Whether the specification is broken.
    pub fn severity(&self) -> Severity {
        self.fault.severity
    }

    /// The JSON value at fault, such as `meshes[0].primitives[1]`, or `file` for the whole.
    pub fn place(&self) -> &str {
        &self.places[0]
    }

    /// The group's places, up to the first 32.
    pub fn places(&self) -> &[String] {
        &self.places
    }

    /// What is wrong, and what Sinew did about it.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// What to do about it in the exporter.
    pub fn remedy(&self) -> &'static str {
        self.fault.remedy
    }

    /// How many like problems this stands for: vertices, channels, joints and so on.
    pub fn count(&self) -> usize {
        self.count
    }

    /// What is at fault: the thing that a tool should select, or the moment that it should show.
    pub fn subject(&self) -> Subject {
        self.subject
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place(), self.message)?;
        if self.count > 1 {
            write!(f, " (and {} more like it)", self.count - 1)?;
        }
        Ok(())
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Violation => "violation",
            Self::Advice => "advice",
        })
    }
}

/// The place of a problem with the file as a whole.
pub(super) const WHOLE_FILE: &str = "file";

const MOST_PLACES: usize = 32;

/// Problems, grouped as they are found, so that their memory does not grow with the file.
#[derive(Clone, Debug, Default)]
pub(super) struct Problems(pub Vec<Problem>);

impl Problems {
    /// Records one problem that has no subject.
    pub fn add(
        &mut self,
        fault: &'static Fault,
        place: impl fmt::Display,
        message: impl fmt::Display,
    ) {
        self.add_about(Subject::File, 1, fault, place, message);
    }

    /// Records those of another file, whose indices mean nothing here.
    pub fn add_all(&mut self, others: &Self, file: impl fmt::Display) {
        for other in &others.0 {
            self.add_about(
                Subject::File,
                other.count,
                &other.fault,
                format_args!("{file}.{}", other.place()),
                &other.message,
            );
        }
    }

    pub fn add_finding(&mut self, place: String, finding: Finding) {
        let subject = match (finding.clip(), finding.vertices().first(), finding.node()) {
            (Some(clip), _, Some(node)) => Subject::Key {
                clip,
                node,
                time: finding.time().unwrap_or(0.0),
            },
            (Some(clip), _, None) => Subject::Clip(clip),
            (None, Some(&PartVertex { part, vertex }), _) => Subject::Vertex { part, vertex },
            (None, None, node) => node.map_or(Subject::File, Subject::Node),
        };
        let fault = Fault::new(finding.kind(), Severity::Advice, finding.remedy());
        self.add_about(subject, 1, &fault, place, &finding);
        if let Some(group) = self
            .0
            .iter_mut()
            .find(|group| group.kind() == finding.kind())
        {
            group.findings.push(finding);
        }
    }

    /// Records `count` like problems at one place, the first of which is about `subject`.
    pub fn add_about(
        &mut self,
        subject: Subject,
        count: usize,
        fault: &Fault,
        place: impl fmt::Display,
        message: impl fmt::Display,
    ) {
        let mut like = self.0.iter_mut().filter(|p| p.kind() == fault.name);
        let Some(group) = like.nth(fault.most_lines - 1) else {
            return self.0.push(Problem {
                fault: *fault,
                findings: Vec::new(),
                places: vec![printable(place)],
                message: printable(message),
                count,
                subject,
            });
        };
        group.count += count;
        if group.places.len() < MOST_PLACES {
            group.places.push(printable(place));
            group.places.dedup();
        }
    }
}
