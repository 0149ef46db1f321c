//! The `sinew` program and the examples, run as a user runs them.

#[allow(dead_code, reason = "it serves the importer's tests too")]
#[path = "../import/support/builder.rs"]
mod builder;
#[path = "../characters/doll.rs"]
mod doll;

mod avatars;
mod borrowing;
mod commands;
mod converting;
#[cfg(target_os = "linux")]
mod desktop;
mod documents;
mod driving;
#[cfg(target_os = "linux")]
mod examples;
mod films;
mod graphs;
mod overlays;
mod run;
mod slips;
#[cfg(target_os = "linux")]
mod window;
