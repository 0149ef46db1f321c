//! Graph files, reloading, saved state and traces, on the mannequin.

#[path = "../support/mod.rs"]
mod support;

mod abuse;
mod fight;
mod files;
mod reloading;
mod saving;
mod traces;
