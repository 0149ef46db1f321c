//! `sinew check`: what is wrong with files, and what to do about it.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use serde::Serialize;
use sinew::documents::GraphFile;
use sinew::import::{Problem, Severity, printable};
use sinew::inspect;

use crate::host::output;
use crate::host::progress::Progress;
use crate::inputs::added_clips::Borrowing;
use crate::inputs::input;
use crate::inputs::input::document_hint;
use crate::inputs::subject::Subject;

/// The kinds of the warnings that `--animations` and `--graph` bring.
const RETARGETING: &str = "retargeting";
const GRAPH: &str = "graph";

#[derive(clap::Args)]
pub struct Arguments {
    /// glTF, VRM, FBX, BVH or .sinew files, or patterns with * and ?
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Exit with status 1 if a file breaks the glTF specification, even though it loads
    #[arg(long)]
    strict: bool,
    /// Exit with status 1 for a problem of this kind, or of any with `all`; may be repeated
    #[arg(long, value_name = "KIND", value_delimiter = ',', ignore_case = true, value_parser = kinds(&["all"]), hide_possible_values = true)]
    deny: Vec<String>,
    /// Pass over problems of this kind; may be repeated
    #[arg(long, value_name = "KIND", value_delimiter = ',', ignore_case = true, value_parser = kinds(&[]), hide_possible_values = true)]
    allow: Vec<String>,
    /// List every finding, and not only the worst of each kind
    #[arg(long)]
    all: bool,
    /// Also build this graph file for each of them, in place of any that it holds
    #[arg(long, value_name = "JSON")]
    graph: Option<PathBuf>,
    #[command(flatten)]
    borrowing: Borrowing,
}

fn kinds(others: &[&'static str]) -> PossibleValuesParser {
    PossibleValuesParser::new(
        Problem::kinds()
            .chain([RETARGETING, GRAPH])
            .chain(others.iter().copied()),
    )
}

impl Arguments {
    fn allows(&self, kind: &str) -> bool {
        self.allow.iter().any(|own| own.eq_ignore_ascii_case(kind))
    }

    fn denies(&self, kind: &str) -> bool {
        self.deny
            .iter()
            .any(|own| own.eq_ignore_ascii_case("all") || own.eq_ignore_ascii_case(kind))
    }

    fn fails_for(&self, problem: &Problem) -> bool {
        self.denies(problem.kind()) || (self.strict && problem.severity() == Severity::Violation)
    }
}

#[derive(Serialize)]
struct Reports {
    files: Vec<Report>,
}

#[derive(Serialize)]
struct Report {
    file: String,
    passed: bool,
    error: Option<Refusal>,
    problems: Vec<Group>,
    /// What is doubtful about its bone map, or about the files of `--animations` and their clips on it. Left out if nothing is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    retargeting: Vec<String>,
    /// Left out without a graph, or if the file does not load.
    #[serde(skip_serializing_if = "Option::is_none")]
    graph: Option<GraphReport>,
    #[serde(skip)]
    lists_all: bool,
}

#[derive(Serialize)]
struct GraphReport {
    file: String,
    error: Option<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Refusal {
    place: Option<String>,
    message: String,
}

#[derive(Serialize)]
struct Group {
    kind: &'static str,
    severity: String,
    place: String,
    places: Vec<String>,
    message: String,
    remedy: &'static str,
    count: usize,
    #[serde(skip)]
    line: String,
    /// Left out for the kinds that are not inspected for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<Finding>,
}

#[derive(Serialize)]
struct Finding {
    message: String,
    clip: Option<usize>,
    time: Option<f32>,
    node: Option<usize>,
    vertices: Vec<[usize; 2]>,
}

impl Finding {
    fn new(own: &inspect::Finding) -> Self {
        Self {
            message: own.message().to_owned(),
            clip: own.clip(),
            time: own.time(),
            node: own.node(),
            vertices: own
                .vertices()
                .iter()
                .map(|own| [own.part, own.vertex])
                .collect(),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let mut files = Vec::new();
    for path in arguments
        .files
        .iter()
        .flat_map(|pattern| input::matching(pattern))
    {
        let report = Report::new(&path, arguments);
        if !arguments.json {
            output::print(&report)?;
        }
        files.push(report);
    }
    let failed = files.iter().filter(|file| !file.passed).count();
    let total = files.len();
    if arguments.json {
        output::print_json(&Reports { files })?;
    }
    ensure!(failed == 0, "{failed} of {total} files failed the check");
    Ok(())
}

impl Report {
    fn new(path: &Path, arguments: &Arguments) -> Self {
        let mut problems = Vec::new();
        let mut retargeting = Vec::new();
        let mut graph = None;
        let loaded = arguments
            .borrowing
            .loader()
            .load(path)
            .map_err(|error| Refusal {
                place: error.place().map(str::to_owned),
                message: format!("{}{}", error.message(), document_hint(path)),
            });
        let examined = loaded.and_then(|import| {
            let added = arguments
                .borrowing
                .apply_to(import.clone(), &Progress::unseen());
            problems = added
                .as_ref()
                .map_or_else(|_| import.diagnose(), Subject::diagnose);
            let character = added.map_err(|error| Refusal {
                place: None,
                message: format!("{error:#}"),
            })?;
            retargeting = character.warnings[character.import.warnings().len()..].to_vec();
            graph = match &arguments.graph {
                Some(graph) => Some(GraphReport::new(
                    graph.display().to_string(),
                    GraphFile::load(graph),
                    &character,
                )),
                None => character
                    .held_graph()
                    .map(|file| GraphReport::new("its graph".to_owned(), file, &character)),
            };
            Ok(())
        });
        let error = examined.err();
        let builds = graph.as_ref().is_none_or(|graph| graph.error.is_none());
        problems.retain(|problem| !arguments.allows(problem.kind()));
        let mut fails = problems.iter().any(|problem| arguments.fails_for(problem));
        let of_graph = graph.as_mut().map(|graph| (GRAPH, &mut graph.warnings));
        for (kind, warnings) in [(RETARGETING, &mut retargeting)]
            .into_iter()
            .chain(of_graph)
        {
            if arguments.allows(kind) {
                warnings.clear();
            }
            fails |= arguments.denies(kind) && !warnings.is_empty();
        }
        Self {
            file: path.display().to_string(),
            passed: error.is_none() && builds && !fails,
            lists_all: arguments.all,
            graph,
            retargeting,
            error,
            problems: problems.iter().map(Group::new).collect(),
        }
    }
}

impl GraphReport {
    fn new(name: String, file: Result<GraphFile, sinew::Error>, character: &Subject) -> Self {
        let definition = file.and_then(|file| character.definition(&file));
        Self {
            file: name,
            warnings: definition
                .iter()
                .flat_map(|definition| definition.graph().warnings())
                .map(|warning| warning.to_string())
                .collect(),
            error: definition.err().map(|error| error.to_string()),
        }
    }
}

impl fmt::Display for GraphReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", printable(&self.file))?;
        match &self.error {
            Some(error) => write!(f, "error: {}", printable(error))?,
            None => write!(f, "it builds")?,
        }
        self.warnings
            .iter()
            .try_for_each(|warning| write!(f, "\n  warning: {}", printable(warning)))
    }
}

impl Group {
    fn new(problem: &Problem) -> Self {
        Self {
            kind: problem.kind(),
            severity: problem.severity().to_string(),
            place: problem.place().to_owned(),
            places: problem.places().to_vec(),
            message: problem.message().to_owned(),
            remedy: problem.remedy(),
            count: problem.count(),
            line: problem.to_string(),
            findings: problem.findings().iter().map(Finding::new).collect(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_OTHER_PLACES: usize = 4;
        write!(f, "{}: ", printable(&self.file))?;
        match (&self.error, self.problems.len() + self.retargeting.len()) {
            (Some(Refusal { place, message }), _) => {
                let place = place
                    .as_ref()
                    .map_or(String::new(), |place| format!("{place}: "));
                write!(f, "error: {place}{}", printable(message))?;
            }
            (None, 0) => write!(f, "no problems")?,
            (None, 1) => write!(f, "1 problem")?,
            (None, count) => write!(f, "{count} problems")?,
        }
        for (index, finding) in self.problems.iter().enumerate() {
            let Group {
                severity,
                kind,
                line,
                remedy,
                ..
            } = finding;
            write!(f, "\n  {severity} [{kind}] {line}")?;
            let others = &finding.places[1..];
            if self.lists_all && !finding.findings.is_empty() {
                for other in &finding.findings[1..] {
                    write!(f, "\n      {}", other.message)?;
                }
            } else if !others.is_empty() {
                let shown = &others[..others.len().min(MOST_OTHER_PLACES)];
                let more = if shown.len() < others.len() {
                    ", ..."
                } else {
                    ""
                };
                write!(f, "\n      also at {}{more}", shown.join(", "))?;
            }
            if self
                .problems
                .get(index + 1)
                .is_none_or(|next| next.kind != *kind)
            {
                write!(f, "\n      {remedy}")?;
            }
        }
        for warning in &self.retargeting {
            write!(f, "\n  warning: {}", printable(warning))?;
        }
        self.graph
            .iter()
            .try_for_each(|graph| write!(f, "\n{graph}"))
    }
}
