//! Programs and command lines written against the releases, which every later commit must run.
//!
//! These files are frozen: if one fails, mend Sinew. They use only the documented API, and no helper
//! of the other tests. See `docs/compatibility.md`.

mod clients;
mod commands;
mod triangle_file;

/// Names the prelude's `Result`, as games do.
type Outcome = Result<(), Box<dyn std::error::Error>>;
