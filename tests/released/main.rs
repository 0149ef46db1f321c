//! Programs and command lines written against the releases, which every later commit must run.
//!
//! These files are frozen: if one fails, mend Sinew. They share only the makers of input files with the other
//! tests. See `docs/compatibility.md`.

#[allow(dead_code, reason = "it serves the importer's tests too")]
#[path = "../import/support/builder.rs"]
mod builder;
#[path = "../characters/doll.rs"]
mod doll;
#[allow(dead_code, reason = "the formats' own tests use the rest")]
#[path = "../formats/files.rs"]
mod generated;

mod clients;
mod commands;
mod manual;
mod triangle_file;

/// Names the prelude's `Result`, as games do.
type Outcome = Result<(), Box<dyn std::error::Error>>;
